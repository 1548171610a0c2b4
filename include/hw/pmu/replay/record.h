/*
 * The recorder, which writes the activity of all PMUs to a file
 *
 * All of these functions require the BQL.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef HW_PMU_REPLAY_RECORD_H
#define HW_PMU_REPLAY_RECORD_H

/* Start a recording on @fd, which pmu_record_stop() closes. */
void pmu_record_start(int fd);

/* End the recording.  Return false if any of it could not be written. */
bool pmu_record_stop(Error **errp);

/* Return true between pmu_record_start() and pmu_record_stop(). */
bool pmu_is_recording(void);

/*
 * If a recording is in progress, record that the guest has read register @index
 * of @device, or is about to write it.
 */
void pmu_record_device_access(Object *device, bool is_write, uint32_t index,
                              uint64_t value);

/*
 * If a recording is in progress, record that @device has counted events.  The
 * parameters are those of PmuDeviceClass.inject.
 */
void pmu_record_device_count(Object *device, const char *event,
                             const char *filter, uint64_t count);

#endif
