// Package lineage is the scheduler and the dataset graph under both SQL and the
// typed API of package rdd.
//
// A Dataset is a number of partitions and a function that computes one, by
// pushing chunks to an emit function. A chunk is only lent for that call: whoever
// keeps it retains it through the dataset's codec. Narrow steps therefore fuse
// into one loop. Building a dataset runs nothing; the actions do, within a Job.
//
// # Stages
//
// Before an action computes a dataset it prepares it: it walks the narrow steps
// down to the shuffles, broadcasts and run-time decisions that they need, and on to
// what those need. Each runs as soon as its own input is ready. The walk stops at
// what is cached, checkpointed or computed already, which is how stages are skipped.
//
// A job holds the shuffle output and broadcasts that it touches. They are freed
// when the last such job ends, unless they are retained for reuse.
//
// # Workers
//
// A task is a goroutine that holds one of the pool's slots. The goroutine that
// starts a stage runs its tasks too, so a job of one partition is a function
// call, and while it waits for its helpers it runs the tasks of stages that they
// start. A task gives up its slot whenever it waits, and between chunks once its
// turn is over and another job is waiting. A job that has only just begun
// need not wait for that: it borrows a spare slot. Only as many jobs as the budget has a
// minimum for prepare at once; the rest wait their turn.
//
// # Failures
//
// Lost data belongs to its reader: a task that finds a block or a map output gone
// recomputes just that, before it has emitted any of it, and carries on. A failed
// task belongs to its stage, which retries it if Config.Retry is set and otherwise
// fails the job. Both are bounded by MaxAttempts. A panic is a failure like any other.
package lineage
