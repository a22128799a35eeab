package lower

import (
	"math"
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/scan"
	"github.com/embersql/ember/exec/sort"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/vector"
)

// mostTopRows is the most rows that every task keeps for a TopN. Past it a full
// sort is as fast.
const mostTopRows = 100_000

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

func (l *lowerer) topN(n *plan.TopN, d demand) relation {
	wanted, cutoff := newRowRange(n.Skip, n.Count), new(scan.Cutoff)
	scanned, scannedKey := scanBelow(n.Input, n.Keys[0].Expr)
	if scanned != nil {
		l.cutoffs[scanned] = cutoff
		defer delete(l.cutoffs, scanned)
	}
	in, keys := l.withSortKeys(n.Input, demand{columns: d.columns}, n.Keys)
	if wanted.to == 0 || wanted.to > mostTopRows {
		return l.filter(relation{l.take(n, l.sorted(n, in.Dataset, keys), wanted), in.layout}, nil, d)
	}
	top := topRows{lowerer: l, node: n, keys: keys, count: wanted.to}
	if scanned != nil {
		top.tightened = func(last types.Value) { cutoff.Set(sort.NotAfter(scannedKey, last, keys.Directions[0])) }
		if endsBest(scanned, scannedKey, n.Keys[0].Descending) && fastpath.BestFirst.On() {
			in.Dataset = in.Reverse(lineage.Op{})
		}
	}
	// The longer a task runs, the more its threshold rejects.
	candidates := top.ofEach(in.Coalesce(lineage.Op{}, 2*l.Context.Workers()))
	winners := top.ofEach(candidates.GatherAll(l.op("takeOrdered", n)))
	return l.filter(relation{winners.Transform(lineage.Op{}, wanted.keep), in.layout}, nil, d)
}

// topRows finds the first rows of an order.
type topRows struct {
	*lowerer
	node      plan.Node
	keys      sort.Keys
	count     int64
	tightened func(last types.Value)
}

// ofEach keeps the first rows of each partition. If they do not fit, it starts the partition over as a sort.
func (r topRows) ofEach(in *Dataset) *Dataset {
	return in.Transform(lineage.Op{}, func(t *lineage.Task, batches input, emit emit) error {
		top, held, fits := sort.NewTopN(r.env(t), r.keys, int(r.count)), t.Reserve(), true
		top.Tightened = r.tightened
		err := batches.Until(func(b *vector.Batch) (bool, error) {
			err := top.Add(b)
			fits = held.TryResize(top.Size())
			return fits, err
		})
		if err != nil {
			return err
		}
		if fits {
			return top.Finish().Split(emit)
		}
		held.Release()
		all := r.sorted(r.node, onlyPartition(in, t.Partition), r.keys).Coalesce(lineage.Op{}, 1)
		return rowRange{0, r.count}.keep(t, subjob(t, all), emit)
	})
}

// scanBelow returns the scan whose column a key is, and that column, if rows can
// be dropped there without anything but their absence showing.
func scanBelow(n plan.Node, key *expr.Expr) (*plan.Scan, *expr.Expr) {
	if key.Op != expr.Column || callsVolatile(n) {
		return nil, nil
	}
	switch n := n.(type) {
	case *plan.Scan:
		return n, key
	case *plan.Filter:
		return scanBelow(n.Input, key)
	case *plan.Project:
		if !slices.ContainsFunc(n.Columns, func(a plan.Assignment) bool { return a.Expr.MayFail() }) {
			i := slices.IndexFunc(n.Columns, func(a plan.Assignment) bool { return a.Column.ID == key.Column })
			return scanBelow(n.Input, n.Columns[i].Expr)
		}
	}
	return nil, nil
}

// endsBest reports whether a table's last split has better values than its first, as a
// log has for the latest entries. Read from that end, the cutoff soon skips the rest.
func endsBest(n *plan.Scan, key *expr.Expr, descending bool) bool {
	splits := splitsOf(n.Table)
	if len(splits) < 2 {
		return false
	}
	column := n.Ordinals[slices.IndexFunc(n.Columns, func(c plan.Column) bool { return c.ID == key.Column })]
	first, last := splits[0].Stats(column), splits[len(splits)-1].Stats(column)
	if !descending {
		first, last = last, first
	}
	return first.Bounded && last.Bounded && types.Compare(key.Type, first.Max, last.Min) <= 0
}
