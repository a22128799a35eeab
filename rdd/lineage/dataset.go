package lineage

import (
	"errors"
	"sync/atomic"

	"github.com/embersql/ember/storage/block"
)

// Op describes the step that makes a dataset.
type Op struct {
	// Name is Spark's word for the step, such as mapPartitions.
	Name string
	// Detail, if not nil, says more. It may be called from any job that reads the dataset.
	Detail func() string
	// Needs are prepared, along with the parents, before the step runs.
	Needs []Dependency
}

// Dependency is a Broadcast or a Dataset, of any type.
type Dependency interface{ graphNode() *node }

// Emit receives a chunk, which is lent until it returns. After an error from it,
// the caller must stop and return that error.
type Emit[C any] = func(chunk C) error

// Input computes a partition of a parent dataset.
type Input[C any] func(emit Emit[C]) error

// Until reads the input until visit wants no more.
func (in Input[C]) Until(visit func(chunk C) (more bool, err error)) error {
	stop := new(stopError)
	err := in(func(chunk C) error {
		more, err := visit(chunk)
		if err == nil && !more {
			return stop
		}
		return err
	})
	if errors.Is(err, stop) {
		return nil
	}
	return err
}

// Dataset is an immutable, partitioned sequence of chunks of type C, and the way
// to compute it. It is safe for concurrent use.
type Dataset[C any] struct {
	node
	codec   block.Codec[C]
	compute atomic.Pointer[computation[C]]
	cache   atomic.Pointer[cache[C]]
}

type computation[C any] = func(t *Task, emit Emit[C]) error

func newDataset[C any](c *Context, codec block.Codec[C], o *origin, compute computation[C]) *Dataset[C] {
	d := &Dataset[C]{codec: codec}
	d.init(c, o)
	d.compute.Store(&compute)
	return d
}

// Context returns the context that the dataset belongs to.
func (d *Dataset[C]) Context() *Context { return d.context }

// Codec returns the codec of the dataset's chunks.
func (d *Dataset[C]) Codec() block.Codec[C] { return d.codec }

// ID returns a number that is unique in the context.
func (d *Dataset[C]) ID() int64 { return d.id }

// Partitions returns the number of partitions. Until the dataset is prepared,
// that after a merging shuffle is an upper bound, and an Adaptive's is a guess.
func (d *Dataset[C]) Partitions() int {
	n, _ := d.partitions()
	return n
}

// Input returns a partition of a dataset that is prepared: one that t's dataset
// has among its parents or needs.
func (d *Dataset[C]) Input(t *Task, partition int) Input[C] {
	return func(emit Emit[C]) error { return d.read(t, partition, emit) }
}

func (d *Dataset[C]) read(reader *Task, partition int, emit Emit[C]) error {
	return d.readCounting(reader, partition, true, emit)
}

// readCounting leaves the rows out of the job's measures unless counts is set.
func (d *Dataset[C]) readCounting(reader *Task, partition int, counts bool, emit Emit[C]) error {
	t := reader.step(&d.node, partition)
	if total := t.measures(); total != nil {
		own := t.worker.beginPortion(total)
		defer t.worker.finishPortion(own)
		if counts {
			defer func() { total.rows.Add(own.rows.Load()) }()
		}
		emit = measured(t, d.codec, &own.measures, own.interrupted, emit)
	}
	yielding := func(chunk C) error {
		if err := emit(chunk); err != nil {
			return err
		}
		return t.Yield()
	}
	if err := t.Yield(); err != nil {
		return err
	}
	return d.serve(t, yielding)
}

// serve emits t's partition, from the cache if there is one.
func (d *Dataset[C]) serve(t *Task, emit Emit[C]) error {
	if c := d.cache.Load(); c != nil {
		return c.read(t, emit)
	}
	return d.computeIn(t, emit)
}

func (d *Dataset[C]) computeIn(t *Task, emit Emit[C]) error {
	return t.do(func(t *Task) error { return (*d.compute.Load())(t, emit) })
}
