package lineage

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/embersql/ember/internal/indexes"
	"github.com/embersql/ember/storage/block"
	"github.com/embersql/ember/storage/memory"
)

// Broadcast is a read-only value that is built from a dataset when a job first
// needs it, and shared by all tasks.
type Broadcast[V any] struct {
	node
	build    func(t *Task, r *memory.Reservation) (V, error)
	building gate
	held     heldValue[V]
}

// heldValue is a broadcast's value while there is one.
type heldValue[V any] struct{ atomic.Pointer[built[V]] }

type built[V any] struct {
	value V
	err   error
	claim *memory.Claim
}

func (h *heldValue[V]) SetIdle(idle bool) {
	switch b := h.Load(); {
	case b == nil:
	case !idle:
		b.claim.Withdraw()
	case b.err != nil:
		h.Drop() // there may be room next time
	default:
		b.claim.Offer(func() { h.CompareAndSwap(b, nil) })
	}
}

func (h *heldValue[V]) Drop() {
	if b := h.Swap(nil); b != nil {
		b.claim.Release()
	}
}

// NewBroadcast returns the value that build makes of all of d's chunks, given by
// partition. They are retained, and r, which lasts as long as the value, holds
// their size; build resizes it to what the value keeps.
//
// If the chunks outgrow the budget or maxBytes (zero means no bound), or build
// returns memory.ErrExhausted, the job goes on and Value returns that error. An
// Adaptive can then choose another way.
func NewBroadcast[C, V any](d *Dataset[C], op Op, maxBytes int64,
	build func(t *Task, partitions [][]C, r *memory.Reservation) (V, error),
) *Broadcast[V] {
	b := &Broadcast[V]{}
	o := newOrigin(op, fixed(1), &d.node)
	o.output = &lease{data: &b.held}
	o.barrier = func() ([]*node, func(*Task) error) { return o.inputsUnless(b.held.Load() != nil), b.prepare }
	b.init(d.context, o)
	b.build = func(t *Task, r *memory.Reservation) (none V, _ error) {
		partitions, err := collect(t, d, producing(&b.node), func(size int64) bool {
			return (maxBytes == 0 || size <= maxBytes) && r.TryResize(size)
		})
		if err != nil {
			return none, err
		}
		if m := t.measures(); m != nil {
			for _, chunk := range slices.Concat(partitions...) {
				m.rows.Add(int64(d.codec.Rows(chunk)))
			}
		}
		return build(t, partitions, r)
	}
	return b
}

// Value returns the value, building it first if the task's dataset did not name
// the broadcast among its needs.
func (b *Broadcast[V]) Value(t *Task) (none V, _ error) {
	result, err := b.ensure(t)
	if err != nil {
		return none, err
	}
	return result.value, result.err
}

func (b *Broadcast[V]) prepare(t *Task) error {
	_, err := b.ensure(t)
	return err
}

func (b *Broadcast[V]) ensure(t *Task) (*built[V], error) {
	o := b.origin.Load()
	first := t.scope.hold(o.output)
	if result := b.held.Load(); result != nil {
		if first {
			t.worker.job.skipStage(&b.node, 1)
		}
		return result, nil
	}
	if err := b.building.enter(t); err != nil {
		return nil, err
	}
	defer b.building.leave()
	if result := b.held.Load(); result != nil {
		return result, nil
	}
	if err := t.prepare(o.inputs()...); err != nil {
		return nil, err
	}
	result := &built[V]{}
	result.err = t.fork(0).runAttempt(func(t *Task) error {
		return t.step(&b.node, 0).timed(func(t *Task) (err error) {
			r := t.Reserve()
			if result.value, err = b.build(t, r); err != nil {
				r.Release()
			}
			result.claim = r.ToClaim()
			return err
		})
	})
	if result.err != nil && !errors.Is(result.err, memory.ErrExhausted) {
		return nil, result.err
	}
	b.held.Store(result)
	return result, nil
}

// collect retains the chunks of a prepared dataset, while fits accepts their total size.
func collect[C any](t *Task, d *Dataset[C], o outline, fits func(size int64) bool) ([][]C, error) {
	var (
		mu     sync.Mutex
		size   int64
		shared block.Shared
	)
	admit := func(chunk C) bool {
		mu.Lock()
		defer mu.Unlock()
		size += d.codec.Size(chunk, &shared)
		return fits(size + shared.Bytes)
	}
	partitions := make([][]C, d.Partitions())
	err := t.runStage(o, indexes.UpTo(len(partitions)), func(t *Task) error {
		var chunks []C
		err := d.read(t, t.Partition, func(chunk C) error {
			if d.codec.Rows(chunk) == 0 {
				return nil
			}
			chunk = d.codec.Retain(chunk)
			if chunks = append(chunks, chunk); !admit(chunk) {
				return finalError{memory.ErrExhausted}
			}
			return nil
		})
		partitions[t.Partition] = chunks
		return err
	})
	return partitions, err
}
