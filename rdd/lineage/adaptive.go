package lineage

import (
	"cmp"
	"sync/atomic"
)

// Adaptive returns a dataset whose lineage is decided at run time, once, after
// op.Needs are prepared. Decide may read broadcasts and run actions on its task.
// Until then, expected stands in for the result in Partitions and DebugString; it
// is not computed unless decide returns it. With no op.Name, DebugString shows
// only the chosen lineage.
func Adaptive[C any](op Op, expected *Dataset[C], decide func(t *Task) (*Dataset[C], error)) *Dataset[C] {
	a := &adaptive[C]{expected: expected, needs: op.Needs, decide: decide}
	o := &origin{Op: op, count: a.count, barrier: a.barrier, parents: func() []*node { return []*node{&a.current().node} }}
	return newDataset(expected.context, expected.codec, o, func(t *Task, emit Emit[C]) error {
		return a.chosen.Load().read(t, t.Partition, emit)
	})
}

type adaptive[C any] struct {
	expected *Dataset[C]
	needs    []Dependency
	decide   func(t *Task) (*Dataset[C], error)
	deciding gate
	chosen   atomic.Pointer[Dataset[C]]
}

func (a *adaptive[C]) current() *Dataset[C] { return cmp.Or(a.chosen.Load(), a.expected) }

func (a *adaptive[C]) count() (n int, final bool) {
	if chosen := a.chosen.Load(); chosen != nil {
		return chosen.partitions()
	}
	return a.expected.Partitions(), false
}

func (a *adaptive[C]) barrier() ([]*node, func(*Task) error) {
	if chosen := a.chosen.Load(); chosen != nil {
		return []*node{&chosen.node}, nil
	}
	return appendNodes(nil, a.needs), a.prepare
}

func (a *adaptive[C]) prepare(t *Task) error {
	if err := a.choose(t); err != nil {
		return err
	}
	return t.prepare(&a.chosen.Load().node)
}

func (a *adaptive[C]) choose(t *Task) error {
	if err := a.deciding.enter(t); err != nil {
		return err
	}
	defer a.deciding.leave()
	if a.chosen.Load() != nil {
		return nil
	}
	if err := Prepare(t, a.needs...); err != nil {
		return err
	}
	choice, err := a.decide(t)
	if err == nil {
		a.chosen.Store(choice)
	}
	return err
}
