package lower

import (
	"math"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/storage/vector"
)

// rowRange is the rows [from, to) of a relation.
type rowRange struct{ from, to int64 }

func newRowRange(skip, count int64) rowRange {
	return rowRange{skip, skip + min(count, math.MaxInt64-skip)}
}

// keep passes on the rows in the range, and reads no further.
func (r rowRange) keep(t *lineage.Task, batches input, emit emit) error {
	if r.from == r.to {
		return nil
	}
	a, seen := arena(t), int64(0)
	return batches.Until(func(b *vector.Batch) (more bool, err error) {
		from, to := max(r.from-seen, 0), min(r.to-seen, int64(b.Len))
		if seen += int64(b.Len); from < to {
			a.Reset()
			err = emit(b.Slice(a, int(from), int(to)))
		}
		return seen < r.to, err
	})
}

func (l *lowerer) limit(n *plan.Limit, d demand) relation {
	in := l.node(n.Input, demand{columns: d.columns})
	wanted, err := l.limitRange(n)
	if err != nil {
		in.Dataset = lineage.Source(l.Context, l.op("take", n), in.Codec(), 1, func(*lineage.Task, emit) error { return err })
		return in
	}
	return l.filter(relation{l.take(n, in.Dataset, wanted), in.layout}, nil, d)
}

func (l *lowerer) limitRange(n *plan.Limit) (rowRange, error) {
	skip, err := eval.Constant(l.Env, n.Skip)
	if err != nil {
		return rowRange{}, err
	}
	count, err := eval.Constant(l.Env, n.Count)
	switch {
	case err != nil:
		return rowRange{}, err
	case skip.Int < 0:
		return rowRange{}, sqlerr.New(sqlerr.InvalidRowCountInOffset, "OFFSET must not be negative")
	case count.Int < 0:
		return rowRange{}, sqlerr.New(sqlerr.InvalidRowCountInLimit, "LIMIT must not be negative")
	case count.Null:
		count.Int = math.MaxInt64
	}
	return newRowRange(skip.Int, count.Int), nil
}

// take reads partitions in order, and cancels those still running once it has enough.
func (l *lowerer) take(n plan.Node, in *Dataset, wanted rowRange) *Dataset {
	enough := in.Transform(lineage.Op{}, rowRange{0, wanted.to}.keep)
	return enough.Gather(l.op("take", n)).Transform(lineage.Op{}, wanted.keep)
}
