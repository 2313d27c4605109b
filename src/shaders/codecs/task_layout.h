/* How a task's buffers reach its shader. Its parameters are push constants. */
#pragma once

/* The buffers that a task reads have the bindings from 0 on, and those that it writes come after them. */
#define PR_TASK_READS 4
#define PR_TASK_WRITES 4

/* Every range has so many bytes after its end, which a shader may read. */
#define PR_TASK_SPARE_BYTES 8

/* The threads of a workgroup that shares one piece of work, and the shared memory that it may take. Devices
 * that offer less leave the codecs to the host. */
#define PR_TASK_THREADS 512
#define PR_TASK_SHARED_BYTES 32768

/* The pixels of a workgroup in a shader that has a thread for each pixel, or for each pair. */
#define PR_TASK_GROUP_WIDTH 64
#define PR_TASK_GROUP_HEIGHT 4
