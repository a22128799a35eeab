package lineage

import (
	"fmt"
	"math"
	"sort"
	"sync"

	"github.com/embersql/ember/storage/block"
)

// Source returns a dataset with no parent.
func Source[C any](c *Context, op Op, codec block.Codec[C], partitions int, compute func(t *Task, emit Emit[C]) error) *Dataset[C] {
	return newDataset(c, codec, newOrigin(op, fixed(partitions)), compute)
}

// Narrow returns a dataset whose partitions each come from the same partition of parent.
func Narrow[A, C any](parent *Dataset[A], op Op, codec block.Codec[C], compute func(t *Task, in Input[A], emit Emit[C]) error) *Dataset[C] {
	return newDataset(parent.context, codec, newOrigin(op, parent.partitions, &parent.node), func(t *Task, emit Emit[C]) error {
		return compute(t, parent.Input(t, t.Partition), emit)
	})
}

// Transform is Narrow with no change in the type of chunk.
func (d *Dataset[C]) Transform(op Op, compute func(t *Task, in Input[C], emit Emit[C]) error) *Dataset[C] {
	return Narrow(d, op, d.codec, compute)
}

// PassOn is the step that changes nothing.
func PassOn[C any](_ *Task, in Input[C], emit Emit[C]) error { return in(emit) }

// Zip returns a dataset whose partitions each come from the same partition of
// two parents, which are partitioned alike.
func Zip[A, B, C any](left *Dataset[A], right *Dataset[B], op Op, codec block.Codec[C],
	compute func(t *Task, left Input[A], right Input[B], emit Emit[C]) error,
) *Dataset[C] {
	return newDataset(left.context, codec, newOrigin(op, left.partitions, &left.node, &right.node), func(t *Task, emit Emit[C]) error {
		if l, r := left.Partitions(), right.Partitions(); l != r {
			return fmt.Errorf("%s: cannot pair %d partitions with %d", op.Name, l, r)
		}
		return compute(t, left.Input(t, t.Partition), right.Input(t, t.Partition), emit)
	})
}

// Union returns the partitions of one or more datasets, in order.
func Union[C any](op Op, parents ...*Dataset[C]) *Dataset[C] {
	return union(parents[0].context, op, parents[0].codec, parents, (*Dataset[C]).read)
}

// Assemble is Union for the persisted parts of one cache, of which there may be
// none. DebugString shows their total, and the lineage of the first. They are
// measured as one, since there may be thousands.
func Assemble[C any](c *Context, op Op, codec block.Codec[C], parts []*Dataset[C]) *Dataset[C] {
	d := union(c, op, codec, parts, func(part *Dataset[C], t *Task, partition int, emit Emit[C]) error {
		return part.serve(t.step(&part.node, partition), emit)
	})
	d.origin.Load().assembled = true
	return d
}

func union[C any](c *Context, op Op, codec block.Codec[C], parents []*Dataset[C],
	read func(parent *Dataset[C], t *Task, partition int, emit Emit[C]) error,
) *Dataset[C] {
	nodes := make([]*node, len(parents))
	for i, parent := range parents {
		nodes[i] = &parent.node
	}
	count := func() (total int, final bool) {
		final = true
		for _, parent := range parents {
			n, known := parent.partitions()
			total, final = total+n, final && known
		}
		return total, final
	}
	starts := sync.OnceValue(func() []int {
		starts := make([]int, len(parents)+1)
		for i, parent := range parents {
			starts[i+1] = starts[i] + parent.Partitions()
		}
		return starts
	})
	return newDataset(c, codec, newOrigin(op, count, nodes...), func(t *Task, emit Emit[C]) error {
		i := sort.SearchInts(starts(), t.Partition+1) - 1
		return read(parents[i], t, t.Partition-starts()[i], emit)
	})
}

// Interleave returns d in at most n partitions, and at least one: partition p
// joins run p mod n. The runs are fixed, so a rerun sees the same rows.
func (d *Dataset[C]) Interleave(op Op, n int) *Dataset[C] {
	return d.inRuns(op, n, func(run, runs, partitions, i int) (int, bool) { return run + i*runs, run+i*runs < partitions })
}

// Coalesce is Interleave with runs of neighbours, which keeps the order of rows.
func (d *Dataset[C]) Coalesce(op Op, n int) *Dataset[C] {
	return d.inRuns(op, n, func(run, runs, partitions, i int) (int, bool) {
		p := run*partitions/runs + i
		return p, p < (run+1)*partitions/runs
	})
}

// Deal is Interleave for a reader that does not mind which run has which partition. Each
// run takes the next when it is free, so all end together; a rerun takes the same again.
func (d *Dataset[C]) Deal(op Op, n int) *Dataset[C] {
	var (
		mu    sync.Mutex
		dealt int
		hands = make([][]int, max(n, 1))
	)
	return d.inRuns(op, n, func(run, _, partitions, i int) (int, bool) {
		mu.Lock()
		defer mu.Unlock()
		if i == len(hands[run]) {
			if dealt == partitions {
				return 0, false
			}
			hands[run] = append(hands[run], dealt)
			dealt++
		}
		return hands[run][i], true
	})
}

// Reverse returns the same partitions, last first.
func (d *Dataset[C]) Reverse(op Op) *Dataset[C] {
	return d.inRuns(op, math.MaxInt, func(run, _, partitions, i int) (int, bool) { return partitions - 1 - run, i == 0 && partitions > 0 })
}

// inRuns returns at most n runs of d's partitions. Member gives a run's ith, if it has so many.
func (d *Dataset[C]) inRuns(op Op, n int, member func(run, runs, partitions, i int) (partition int, ok bool)) *Dataset[C] {
	count := func() (int, bool) {
		partitions, final := d.partitions()
		return max(1, min(n, partitions)), final
	}
	return newDataset(d.context, d.codec, newOrigin(op, count, &d.node), func(t *Task, emit Emit[C]) error {
		runs, _ := count()
		for i := 0; ; i++ {
			p, ok := member(t.Partition, runs, d.Partitions(), i)
			if !ok {
				return nil
			}
			if err := d.read(t, p, emit); err != nil {
				return err
			}
		}
	})
}
