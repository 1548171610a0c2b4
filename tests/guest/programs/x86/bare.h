/*
 * What bare.S provides
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

typedef void Code(void);

Code skip, skip_with_error, resume, acknowledge, note_nmi, note_vector;
Code leave_user, nothing, undefined, divide, software_interrupt, absent_gate;
Code into_mid_block, device, single_step, watchpoint, halt, bad_rdpmc;
Code user_calls, user_rdpmc, between_reads, run_of_nops, run_of_jumps;
Code run_of_misses, run_with_shadow, run_with_halt, run_with_trap;
void with_counter(Code *code, unsigned n, unsigned selector);
