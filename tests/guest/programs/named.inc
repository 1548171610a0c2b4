/*
 * An instruction with a symbol of its own, by which a sample names it
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

        .macro  named name, instruction:vararg
        .type   \name, %function
\name:  \instruction
        .size   \name, . - \name
        .endm
