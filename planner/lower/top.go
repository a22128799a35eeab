package lower

import (
	"github.com/embersql/ember/exec/scan"
	"github.com/embersql/ember/exec/sort"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/sql/types"
	"github.com/embersql/ember/storage/memory"
	"github.com/embersql/ember/storage/vector"
)

// mostTopRows is the most rows that every task keeps for a TopN. Past it a full
// sort is as fast.
const mostTopRows = 100_000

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
		switch {
		case endsBest(scanned, scannedKey, n.Keys[0].Descending) && fastpath.BestFirst.On():
			in.Dataset = in.Reverse(lineage.Op{})
		case l.Elsewhere == nil && repaysScouting(n, scanned, scannedKey) && fastpath.Scouting.On():
			in.Dataset = in.Transform(lineage.Op{Name: "filter", Detail: func() string { return "by cutoff" }, Needs: []lineage.Dependency{top.scout()}}, lineage.PassOn)
		}
	}
	return l.filter(relation{top.of(in.Dataset).Transform(lineage.Op{}, wanted.keep), in.layout}, nil, d)
}

// topRows finds the first rows of an order.
type topRows struct {
	*lowerer
	node      *plan.TopN
	keys      sort.Keys
	count     int64
	tightened func(last types.Value)
}

// of returns the first rows of a dataset, as one partition.
func (r topRows) of(in *Dataset) *Dataset {
	// The longer a task runs, the more its threshold rejects.
	candidates := r.ofEach(in.Coalesce(lineage.Op{}, 2*r.Context.Workers()))
	return r.ofEach(candidates.GatherAll(r.op("takeOrdered", r.node)))
}

// scout reads only the first key, to tighten the cutoff as far as it will go. The
// other columns are then decoded just where the winners are.
func (r topRows) scout() lineage.Dependency {
	var in relation
	in, r.keys = r.withSortKeys(r.node.Input, demand{}, r.node.Keys[:1])
	last := r.of(in.Dataset).Transform(lineage.Op{}, rowRange{r.count - 1, r.count}.keep)
	return lineage.NewBroadcast(last, lineage.Op{Name: "broadcast"}, 0,
		func(_ *lineage.Task, partitions [][]*vector.Batch, _ *memory.Reservation) (none struct{}, _ error) {
			for _, row := range partitions[0] {
				r.tightened(row.Columns[r.keys.Columns[0]].Value(0))
			}
			return none, nil
		})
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
