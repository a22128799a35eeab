package lineage

import (
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// A thread that sleeps takes a tenth of a millisecond or more to wake, and a short
// query hands work from core to core a dozen times. So a goroutine that expects to
// be needed again soon stays awake, for up to patience, while no one wants its core.
const patience = 1500 * time.Microsecond

// core numbers the processor's cores from 1.
type core uint32

const noCore core = 0

// standby is a goroutine of a job that has no work, and will be the next helper.
type standby struct {
	// within, if not nil, is the crew that the goroutine waits for. It then helps only crews
	// that began inside that one: any other's work might wait for something that it holds.
	within *crew
	// helper has been given a slot, and has yet to start. It changes under the pool's lock.
	helper atomic.Pointer[worker]
}

// Rouse wakes a helper ahead of the job's first stage, if there is a core for it.
func (j *Job) Rouse() {
	p := &j.context.pool
	if p.free.Load() > 1 {
		p.mu.Lock()
		j.addStandby(currentCore())
		p.mu.Unlock()
		yieldCore()
	}
}

// Aside starts brief work on another core if one is idle, and otherwise drops it.
func (c *Context) Aside(work func()) {
	if c.pool.free.Load() > 1 {
		go func(busy core) {
			busy.avoid()
			work()
		}(currentCore())
		yieldCore()
	}
}

// addStandby and place need the pool's lock.
func (j *Job) addStandby(busy core) *standby {
	s := new(standby)
	j.standbys = append(j.standbys, s)
	go func() {
		busy.avoid()
		growStack(0)
		j.serve(s, j.ended.Load)
	}()
	return s
}

// place finds a goroutine for a helper that has been given a slot.
func (j *Job) place(helper *worker) {
	j.placed.Add(1)
	for _, s := range j.standbys {
		if helper.crew.isWithin(s.within) && s.helper.CompareAndSwap(nil, helper) {
			return
		}
	}
	j.addStandby(noCore).helper.Store(helper)
}

// relieve releases a worker's slot. Its goroutine stands by first, so that work which gets the slot needs no other.
func (j *Job) relieve(w *worker, s *standby) {
	p := &j.context.pool
	p.mu.Lock()
	j.standbys = append(j.standbys, s)
	p.mu.Unlock()
	w.release()
}

// serve runs the helpers that come to a standby, until done or until none comes.
func (j *Job) serve(s *standby, done func() bool) {
	for helper := j.await(s, done); helper != nil; helper = j.await(s, done) {
		j.placed.Add(-1)
		helper.hirer.avoid()
		helper.begin()
		helper.crew.join(helper)
		j.relieve(helper, s)
		helper.crew.leave()
	}
}

// await takes a standby off the job's list, with its helper if one comes.
func (j *Job) await(s *standby, done func() bool) *worker {
	p, start := &j.context.pool, time.Now()
	waits := func() bool {
		return canYieldCore && s.helper.Load() == nil && !done() && p.free.Load() > 0 && time.Since(start) < patience
	}
	for {
		for waits() {
			if p.crowded {
				runtime.Gosched()
			}
			yieldCore()
		}
		p.mu.Lock()
		if !waits() {
			defer p.mu.Unlock()
			j.standbys = slices.DeleteFunc(j.standbys, func(other *standby) bool { return other == s })
			return s.helper.Swap(nil)
		}
		p.mu.Unlock() // the helper was recalled
	}
}

// growStack gives a new goroutine the stack that fused steps need while it has
// few frames to copy. Doubling under them costs a short query a hundredth of its time.
//
//go:noinline
func growStack(i int) byte {
	var frame [24 << 10]byte
	return frame[i]
}
