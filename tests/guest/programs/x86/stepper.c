/*
 * Step a loop by branch, and print how often it stopped
 *
 * Of its 200 rounds, all but the last end in a taken branch.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void)
{
    pid_t child = fork();
    int status, stops = -1;

    if (child == 0) {
        long rounds = 200;

        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        asm volatile("int3; 1: dec %0; js 1b; nop; jnz 1b; ud2"
                     : "+r"(rounds) : : "cc");
    }
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status) &&
           WSTOPSIG(status) == SIGTRAP) {
        stops++;
        ptrace(PTRACE_SINGLEBLOCK, child, NULL, NULL);
    }
    kill(child, SIGKILL);
    printf("%d\n", stops);
    return 0;
}
