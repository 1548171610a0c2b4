/*
 * Replay of a recording, one line at a time
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_REPLAY_REPLAY_H
#define HW_PMU_REPLAY_REPLAY_H

/**
 * pmu_replay_line: execute one line of a recording
 * @words: the words of the line, in lower case and without a comment; an empty
 *     array checks that the recording is complete
 * @difference: receives NULL if the PMU behaved as the line says; otherwise a
 *     description of the difference, which the caller must free
 *
 * Return false and set @errp if the line is invalid.
 */
bool pmu_replay_line(char **words, char **difference, Error **errp);

#endif
