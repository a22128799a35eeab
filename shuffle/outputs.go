// Package shuffle moves chunks from map tasks to reduce tasks.
//
// A map task's output is one block with a segment for each reduce partition. It
// is handed over by reference while it fits in memory, and otherwise becomes one
// file ordered by reduce partition, plus an index:
//
//	file   | reduce 0 frames | reduce 1 frames | ... | reduce n-1 frames |
//	index  0                 1                 2     n-1                 n
//
// Readers visit the outputs in map order, so a rerun sees the same rows in the
// same order.
package shuffle

import (
	"sync/atomic"

	"github.com/embersql/ember/storage/block"
	"github.com/embersql/ember/storage/memory"
)

// Outputs holds the map outputs of one shuffle. It is safe for concurrent use.
type Outputs[C any] struct {
	codec    block.Codec[C]
	reducers int
	byMap    atomic.Pointer[[]output[C]]
	idle     atomic.Bool
}

type output[C any] = atomic.Pointer[block.Block[C]]

// NewOutputs returns the outputs of a shuffle that has not run.
func NewOutputs[C any](codec block.Codec[C], reducers int) *Outputs[C] {
	return &Outputs[C]{codec: codec, reducers: reducers}
}

// Expect sets the number of map tasks, the first time it is called.
func (o *Outputs[C]) Expect(maps int) {
	o.byMap.CompareAndSwap(nil, new(make([]output[C], maps)))
}

func (o *Outputs[C]) blocks() []output[C] {
	if blocks := o.byMap.Load(); blocks != nil {
		return *blocks
	}
	return nil
}

// Maps returns the number of map tasks.
func (o *Outputs[C]) Maps() int { return len(o.blocks()) }

// Complete reports whether every map task's output is there.
func (o *Outputs[C]) Complete() bool { return o.byMap.Load() != nil && len(o.Missing()) == 0 }

// SetIdle says whether the outputs are kept only in case they are wanted again.
// Evicting idle output drops it, which is cheaper than writing it to disk.
func (o *Outputs[C]) SetIdle(idle bool) {
	o.idle.Store(idle)
	if idle && o.Usage().Disk > 0 {
		o.Drop()
	}
}

// Write stores, as the output of map task m, the chunks that produce lends to
// add. It returns the space that they take. Long work calls yield.
func (o *Outputs[C]) Write(m int, store *block.Store, yield func() error, produce func(add func(reducer int, chunk C) error) error) (block.Usage, error) {
	w := block.NewWriter(store, o.codec, block.Spec{Level: block.MemoryAndDisk, Owner: memory.Transient, Segments: o.reducers, Disposable: &o.idle})
	defer w.Discard()
	w.Yield = yield
	if err := produce(w.Add); err != nil {
		return block.Usage{}, err
	}
	output, err := w.Commit()
	if err != nil {
		return block.Usage{}, err
	}
	o.blocks()[m].Swap(output).Drop()
	return output.Usage(), nil
}

// Missing returns the map tasks that have not run, or whose output is lost.
func (o *Outputs[C]) Missing() []int {
	var missing []int
	for m := range o.blocks() {
		if o.blocks()[m].Load().Lost() {
			missing = append(missing, m)
		}
	}
	return missing
}

// Fetch lends emit what map task m wrote for a range of reducers. If that is
// lost it emits nothing.
func (o *Outputs[C]) Fetch(m int, reducers Range, emit func(C) error) (found bool, err error) {
	output := o.blocks()[m].Load()
	// Rows that come in order give most reducers nothing, and reading takes the budget's lock.
	if !output.Lost() && o.Size(m, reducers) == 0 {
		return true, nil
	}
	return output.Read(reducers.From, reducers.To, emit)
}

// Size returns the bytes that map task m wrote for a range of reducers.
func (o *Outputs[C]) Size(m int, reducers Range) (bytes int64) {
	if output := o.blocks()[m].Load(); output != nil {
		for reducer := reducers.From; reducer < reducers.To; reducer++ {
			bytes += output.Size(reducer)
		}
	}
	return bytes
}

// AddSizes adds to sizes the bytes written for each reducer.
func (o *Outputs[C]) AddSizes(sizes []int64) {
	for m := range o.blocks() {
		if output := o.blocks()[m].Load(); output != nil {
			for reducer := range sizes {
				sizes[reducer] += output.Size(reducer)
			}
		}
	}
}

// Usage returns the space that the outputs take.
func (o *Outputs[C]) Usage() (total block.Usage) {
	for m := range o.blocks() {
		total.Add(o.blocks()[m].Load().Usage())
	}
	return total
}

// Drop frees the outputs.
func (o *Outputs[C]) Drop() {
	for m := range o.blocks() {
		o.blocks()[m].Load().Drop()
	}
}
