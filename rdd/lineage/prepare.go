package lineage

import (
	"sync/atomic"

	"github.com/embersql/ember/storage/block"
)

// storedState is what the scheduler knows of a node's cache.
type storedState struct {
	// complete reports whether every partition is stored.
	complete func() bool
	level    block.Level
	blocks   func() []BlockRecord
	lease    *lease // nil unless the cache lasts only while jobs hold it
}

// Prepare runs the stages that the dependencies need, independent ones concurrently.
func Prepare(r Runner, dependencies ...Dependency) error {
	return r.run(func(t *Task) error { return t.prepare(appendNodes(nil, dependencies)...) })
}

func (t *Task) prepare(nodes ...*node) error {
	w := walk{task: t}
	w.after(nodes, nil, nil)
	return w.run()
}

// prepareUncut prepares n as if it had no checkpoint to write.
func (t *Task) prepareUncut(n *node) error {
	w := walk{task: t}
	w.visitUncut(n)
	return w.run()
}

// prepareToCompute prepares what t's own dataset needs, which the walk skipped
// if the dataset was then fully stored.
func (t *Task) prepareToCompute() error {
	w := walk{task: t}
	w.visitOrigin(t.node)
	return w.run()
}

// walk finds the barriers beneath some nodes, and which wait for which.
type walk struct {
	task *Task
	seen map[*node]*milestone
	// Those that wait for nothing: the ones with work to do, and the ones whose output is there.
	ready, kept []*milestone
}

// milestone is a barrier or, with nothing to run, a node that needs several.
// Whoever finishes the last thing that it awaits goes on with it, so no worker sleeps on another.
type milestone struct {
	node      *node
	run       func(*Task) error
	awaited   atomic.Int32
	followers []*milestone
}

func (w *walk) run() error {
	if len(w.ready)+len(w.kept) == 0 {
		return nil
	}
	if w.task.isDriver {
		admission := &w.task.worker.job.context.admission
		if err := admission.enter(w.task); err != nil {
			return err
		}
		defer admission.leave()
	}
	for _, m := range w.kept {
		if err := w.task.reach([]*milestone{m}); err != nil {
			return err
		}
	}
	return w.task.reach(w.ready)
}

// reach runs some milestones that await nothing, and all that they let follow.
func (t *Task) reach(ready []*milestone) error {
	if len(ready) == 0 {
		return nil
	}
	return t.Parallel(len(ready), func(t *Task, i int) error {
		if err := t.step(ready[i].node, 0).timed(ready[i].run); err != nil {
			return err
		}
		return t.reach(ready[i].pass(nil))
	})
}

// pass appends the barriers that awaited only m.
func (m *milestone) pass(ready []*milestone) []*milestone {
	for _, next := range m.followers {
		switch {
		case next.awaited.Add(-1) > 0:
		case next.run == nil:
			ready = next.pass(ready)
		default:
			ready = append(ready, next)
		}
	}
	return ready
}

// after returns the milestone of preparing some inputs and then calling run, or nil if that is nothing.
func (w *walk) after(inputs []*node, n *node, run func(*Task) error) *milestone {
	var awaited []*milestone
	for _, input := range inputs {
		if m := w.visit(input); m != nil {
			awaited = append(awaited, m)
		}
	}
	if run == nil && len(awaited) == 0 {
		return nil
	}
	m := &milestone{node: n, run: run}
	m.awaited.Store(int32(len(awaited)))
	for _, earlier := range awaited {
		earlier.followers = append(earlier.followers, m)
	}
	if len(awaited) == 0 {
		w.ready = append(w.ready, m)
	}
	return m
}

func (w *walk) visit(n *node) *milestone {
	m, seen := w.seen[n]
	if seen || n.isPersisted() {
		return m
	}
	if cut := n.cut.Load(); cut != nil {
		m = w.after(nil, n, cut.run)
	} else {
		m = w.visitUncut(n)
	}
	if w.seen == nil {
		w.seen = map[*node]*milestone{}
	}
	w.seen[n] = m
	return m
}

// isPersisted reports whether n is stored whole, for good, and so needs nothing.
func (n *node) isPersisted() bool {
	stored := n.stored.Load()
	return stored != nil && stored.lease == nil && n.cut.Load() == nil && stored.complete()
}

func (w *walk) visitUncut(n *node) *milestone {
	stored := n.stored.Load()
	if stored != nil && stored.lease != nil {
		w.task.scope.hold(stored.lease)
	}
	if stored != nil && stored.complete() {
		return nil
	}
	return w.visitOrigin(n)
}

func (w *walk) visitOrigin(n *node) *milestone {
	o := n.origin.Load()
	if o.barrier == nil {
		return w.after(o.inputs(), nil, nil)
	}
	inputs, run := o.barrier()
	if o.output != nil && inputs == nil {
		w.kept = append(w.kept, &milestone{node: n, run: run})
		return nil
	}
	return w.after(inputs, n, run)
}
