package lineage

import (
	"errors"
	"sync/atomic"

	"github.com/embersql/ember/shuffle"
	"github.com/embersql/ember/storage/block"
)

var errKeepsVanishing = errors.New("shuffle output was lost again each time it was recomputed")

// Partitioning is the reduce side of a shuffle. Shuffles that share one are
// merged alike, so that Zip can pair them.
type Partitioning struct {
	reducers   int
	mergeBytes int64
	members    []member
	ranges     atomic.Pointer[[]shuffle.Range]
}

// member is a shuffle of any type of chunk.
type member interface {
	ensure(t *Task) error
	addSizes(sizes []int64)
}

// NewPartitioning returns n reduce partitions. Once their sizes are known,
// neighbours are merged up to mergeBytes; zero keeps them apart. Shuffles join a
// merging Partitioning before any of them runs.
func NewPartitioning(n int, mergeBytes int64) *Partitioning {
	if n == 1 {
		mergeBytes = 0
	}
	return &Partitioning{reducers: n, mergeBytes: mergeBytes}
}

// Reducers returns the number of partitions that map tasks write to.
func (p *Partitioning) Reducers() int { return p.reducers }

// Range returns the reducers that a partition of the prepared shuffle covers.
func (p *Partitioning) Range(partition int) shuffle.Range {
	if p.mergeBytes == 0 {
		return shuffle.Range{From: partition, To: partition + 1}
	}
	return (*p.ranges.Load())[partition]
}

func (p *Partitioning) count() (n int, final bool) {
	if ranges := p.ranges.Load(); ranges != nil {
		return len(*ranges), true
	}
	return p.reducers, p.mergeBytes == 0
}

// merge runs the map side of every member, to learn the sizes.
func (p *Partitioning) merge(t *Task) error {
	if err := t.Parallel(len(p.members), func(t *Task, i int) error { return p.members[i].ensure(t) }); err != nil {
		return err
	}
	sizes := make([]int64, p.reducers)
	for _, m := range p.members {
		m.addSizes(sizes)
	}
	ranges := shuffle.Merge(sizes, p.mergeBytes)
	p.ranges.CompareAndSwap(nil, &ranges)
	return nil
}

// Route receives a lent chunk for one reduce partition.
type Route[C any] = func(reducer int, chunk C) error

// Shuffle returns a dataset of the chunks that write routes to each reduce
// partition, in map order. Op.Needs are the needs of write.
func Shuffle[A, C any](parent *Dataset[A], op Op, codec block.Codec[C], p *Partitioning,
	write func(t *Task, in Input[A], route Route[C]) error,
) *Dataset[C] {
	e := &exchange[C]{origin: newOrigin(op, p.count, &parent.node), partitioning: p, maps: parent.Partitions}
	e.write = func(t *Task, route Route[C]) error { return write(t, parent.Input(t, t.Partition), route) }
	e.outputs = shuffle.NewOutputs(codec, p.reducers)
	e.origin.output = &lease{data: e.outputs}
	e.origin.barrier = func() ([]*node, func(*Task) error) { return e.origin.inputsUnless(e.outputs.Complete()), e.prepare }
	if p.mergeBytes > 0 {
		p.members = append(p.members, e)
	}
	d := newDataset(parent.context, codec, e.origin, e.fetch)
	e.node = &d.node
	return d
}

// exchange is the two sides of a shuffle.
type exchange[C any] struct {
	node         *node
	origin       *origin
	partitioning *Partitioning
	maps         func() int
	write        func(t *Task, route Route[C]) error
	outputs      *shuffle.Outputs[C]
	running      gate
}

func (e *exchange[C]) addSizes(sizes []int64) { e.outputs.AddSizes(sizes) }

func (e *exchange[C]) prepare(t *Task) error {
	if _, final := e.partitioning.count(); !final {
		return e.partitioning.merge(t)
	}
	return e.ensure(t)
}

// ensure runs the map tasks whose output is missing.
func (e *exchange[C]) ensure(t *Task) error {
	first := t.scope.hold(e.origin.output)
	if err := e.running.enter(t); err != nil {
		return err
	}
	defer e.running.leave()
	if e.outputs.Complete() {
		if first {
			t.worker.job.skipStage(e.node, e.outputs.Maps())
		}
		return nil
	}
	if err := t.prepare(e.origin.inputs()...); err != nil {
		return err
	}
	e.outputs.Expect(e.maps())
	return t.runStage(producing(e.node), e.outputs.Missing(), func(t *Task) error {
		return t.step(e.node, t.Partition).timed(e.runMap)
	})
}

func (e *exchange[C]) runMap(t *Task) error {
	usage, err := e.outputs.Write(t.Partition, e.node.context.executor(t.Partition), t.Yield, func(route Route[C]) error {
		return e.write(t, route)
	})
	t.countSpill(usage.Disk)
	t.attempt.ShuffleWriteBytes += e.outputs.Size(t.Partition, shuffle.Range{To: e.partitioning.reducers})
	return err
}

func (e *exchange[C]) fetch(t *Task, emit Emit[C]) error {
	outputs, reducers := e.outputs, e.partitioning.Range(t.Partition)
	for m, attempts := 0, 1; m < outputs.Maps(); {
		found, err := outputs.Fetch(m, reducers, emit)
		switch {
		case err != nil:
			return err
		case found:
			t.attempt.ShuffleReadBytes += outputs.Size(m, reducers)
			m, attempts = m+1, 1
		case attempts == MaxAttempts:
			return finalError{errKeepsVanishing}
		default:
			attempts++
			if err := e.ensure(t); err != nil {
				return err
			}
		}
	}
	return nil
}
