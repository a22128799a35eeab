package lineage

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// crew shares numbered pieces of work among goroutines. The first failure stops
// the rest.
type crew struct {
	parent *Task
	outer  *crew // the one that parent works for, if any
	ctx    context.Context
	cancel context.CancelCauseFunc
	pieces int
	work   func(t *Task) error

	next      atomic.Int64
	helpers   sync.WaitGroup
	busy      atomic.Int32 // the helpers that have not left
	dismissed atomic.Bool
}

func newCrew(parent *Task, pieces int, work func(*Task) error) *crew {
	c := &crew{parent: parent, outer: parent.worker.crew, pieces: pieces, work: work}
	c.ctx, c.cancel = context.WithCancelCause(parent.ctx)
	return c
}

// isWithin reports whether c is outer, or began inside it. Every crew is within nil.
func (c *crew) isWithin(outer *crew) bool {
	for c != nil && c != outer {
		c = c.outer
	}
	return c == outer
}

// hire asks for slots. A helper has no goroutine until it gets one.
func (c *crew) hire(helpers int) {
	if helpers <= 0 {
		return
	}
	c.helpers.Add(helpers)
	c.busy.Add(int32(helpers))
	job, running := c.parent.worker.job, c.parent.worker.running
	p, here := &job.context.pool, currentCore()
	p.mu.Lock()
	defer p.mu.Unlock()
	for range helpers {
		if helper := (&worker{job: job, crew: c, stopwatch: stopwatch{running: running}}); p.take(job) {
			helper.hirer = here
			job.place(helper)
		} else {
			p.enqueue(helper)
		}
	}
}

// join works on pieces until none is left.
func (c *crew) join(w *worker) {
	defer c.dismiss()
	defer func(before *crew) { w.crew = before }(w.crew)
	if w.running != nil {
		defer w.finishPortion(w.beginPortion(w.running))
	}
	for w.crew = c; ; {
		i := int(c.next.Add(1)) - 1
		if i >= c.pieces {
			return
		}
		t := &Task{Partition: i, ctx: c.ctx, worker: w, scope: c.parent.scope, attempt: &attempt{executor: i}}
		err := t.Yield()
		if err == nil {
			err = t.runAttempt(c.work)
		}
		if err != nil {
			c.cancel(err)
			return
		}
	}
}

func (c *crew) leave() {
	c.helpers.Done()
	c.busy.Add(-1)
}

func (c *crew) allLeft() bool { return c.busy.Load() == 0 }

// dismiss recalls the helpers that have not started, so that no one waits for a thread to wake and find no work.
func (c *crew) dismiss() {
	if c.allLeft() || c.dismissed.Swap(true) {
		return
	}
	job := c.parent.worker.job
	p := &job.context.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, w := range slices.Clone(job.waiters) {
		if w.isUnstarted() && w.crew == c {
			p.dequeue(w)
			c.leave()
		}
	}
	for _, s := range job.standbys {
		if helper := s.helper.Load(); helper != nil && helper.crew == c {
			s.helper.Store(nil)
			job.placed.Add(-1)
			p.pass(job)
			c.leave()
		}
	}
}

// finish waits for the helpers, helping them in turn, and returns the first failure.
func (c *crew) finish() error {
	if c.dismiss(); !c.allLeft() {
		w, s := c.parent.worker, &standby{within: c}
		w.job.relieve(w, s)
		w.job.serve(s, c.allLeft)
		c.helpers.Wait()
	}
	err := context.Cause(c.ctx)
	c.cancel(nil)
	if stopped := c.parent.resume(); err == nil {
		return stopped
	}
	return err
}

// Parallel calls work for 0 to n-1 on as many workers as are to be had, this
// task's among them, and returns the first failure.
func (t *Task) Parallel(n int, work func(t *Task, i int) error) error {
	if n == 1 {
		return t.fork(0).runAttempt(func(t *Task) error { return work(t, 0) })
	}
	c := newCrew(t, n, func(t *Task) error { return work(t, t.Partition) })
	c.hire(min(n, t.Workers()) - 1)
	c.join(t.worker)
	return c.finish()
}
