package lower

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/embersql/ember/exec/exchange"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/group"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/internal/indexes"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/vector"
)

func (l *lowerer) aggregate(n *plan.Aggregate, d demand) relation {
	g := &aggregation{lowerer: l, node: n}
	for _, key := range n.Keys {
		g.spec.Keys = append(g.spec.Keys, key.Expr)
	}
	for _, call := range n.Calls {
		g.spec.Calls = append(g.spec.Calls, call.AggregateCall)
	}
	inputs := g.spec.Inputs()
	below, above := d.through(n.Keys, callsVolatile(n))
	rows := l.compute(l.node(n.Input, below.with(inputs...)), inputs)
	return l.filter(relation{g.over(rows), plan.Layout(n)}, nil, above)
}

type aggregation struct {
	*lowerer
	node *plan.Aggregate
	spec group.Spec
	// The tables of finished tasks on each side, whose buffers are still warm.
	mapTables, reduceTables sync.Pool
}

func (g *aggregation) over(rows *Dataset) *Dataset {
	stateTypes, combines := g.spec.StateTypes(g.Env)
	combines = combines && !g.hasManyBags()
	name := "groupByKey"
	switch {
	case combines && len(stateTypes) == len(g.spec.Keys)+len(g.spec.Calls):
		name = "reduceByKey"
	case combines:
		name = "aggregateByKey"
	}
	op := g.op(name, g.node)
	if rows.Partitions() <= 1 && g.Partitions == 0 {
		return g.reduce(rows.Coalesce(lineage.Op{}, 1), op, (*group.Table).Add, 0)
	}
	route := g.route()
	merge := lineage.Op{Name: "mapPartitions", Detail: func() string { return "Merge groups" }}
	if !combines {
		return g.reduce(shuffleThrough(rows, op, route.reducers, route.by, lineage.PassOn), merge, (*group.Table).Add, 0)
	}
	if coalesce := (lineage.Op{Name: "coalesce"}); isOrdered(g.node.Input) {
		rows = rows.Coalesce(coalesce, g.Context.Workers())
	} else if !route.tablePerPartition {
		rows = rows.Interleave(coalesce, g.Context.Workers())
	}
	return g.reduce(shuffleThrough(rows, op, route.reducers, route.by, g.combine), merge, (*group.Table).Merge, 0)
}

// hasManyBags reports whether states that keep every value are so many that the rows are quicker to send.
// The groups of a computed key, such as a time's day, may be far fewer than their estimate.
func (g *aggregation) hasManyBags() bool {
	const many = 32 << 10
	computed := slices.ContainsFunc(g.spec.Keys, func(key *expr.Expr) bool { return key.Op != expr.Column })
	return g.node.Groups > many && !computed && group.NewTable(g.Env, &g.spec).Ranks()
}

// groupRoute is how groups get from the map side to the reduce side.
type groupRoute struct {
	reducers *lineage.Partitioning
	by       exchange.Partitioner
	// tablePerPartition is for when a table per worker would merge no more rows.
	tablePerPartition bool
}

const (
	// Up to fewGroups, a table per partition is cheap, and one task merges them all.
	fewGroups = 64
	// A key is dense if it has a group for every so many values of its range.
	denseKeySpan = 16
	// A range of 1<<rangeShift dense keys is addressed directly, in the L2 cache.
	rangeShift = 16
)

func (g *aggregation) route() groupRoute {
	hash, groups := exchange.Hash{Keys: indexes.UpTo(len(g.spec.Keys))}, g.node.Groups
	if len(hash.Keys) == 0 || groups <= fewGroups && g.Partitions == 0 {
		return groupRoute{reducers: lineage.NewPartitioning(1, 0), by: hash, tablePerPartition: true}
	}
	for i, key := range g.spec.Keys {
		s, ok := spreadOf(g.node.Input, key)
		if !ok || g.Partitions > 0 || s.span>>rangeShift < 2 || float64(s.span) > denseKeySpan*groups || !fastpath.RangePartitions.On() {
			continue
		}
		even := min(rangeShift, bits.Len64(s.span/uint64(tasksPerWorker*g.Context.Workers())))
		shift := uint(max(even, bits.Len64(s.span/mostPartitions)))
		return groupRoute{
			reducers: lineage.NewPartitioning(int(s.span>>shift)+1, mergedPartitionMax),
			by:       exchange.Range{Key: i, Min: s.min, Shift: shift}, tablePerPartition: s.clustered,
		}
	}
	return groupRoute{reducers: g.partitioning(groups), by: hash}
}

// isOrdered reports whether a node's rows come in an order that the statement
// asked for, which an aggregate such as string_agg shows.
func isOrdered(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Project:
		return isOrdered(n.Input)
	case *plan.Filter:
		return isOrdered(n.Input)
	case *plan.Expand:
		return isOrdered(n.Input)
	case *plan.Sort, *plan.Union:
		return true
	default:
		return false
	}
}

// table returns an empty table for the length of a task.
func (g *aggregation) table(t *lineage.Task, idle *sync.Pool) *group.Table {
	table, ok := idle.Get().(*group.Table)
	if ok {
		table.Reset(g.env(t))
	} else {
		table = group.NewTable(g.env(t), &g.spec)
	}
	t.Defer(func() {
		if table.Size() < g.Context.Budget().Limit()/int64(32*g.Context.Workers()) {
			idle.Put(table)
		}
	})
	return table
}

// combine is the map side. When memory runs short it passes on what it has.
func (g *aggregation) combine(t *lineage.Task, batches input, emit emit) error {
	table := g.table(t, &g.mapTables)
	combiner, a, held, ranks := group.NewCombiner(table, g.node.Groups, emit), arena(t), t.Reserve(), table.Ranks()
	fits := func() bool {
		// A batch of states that hold every value must stay small enough to shuffle.
		bulky := ranks && combiner.Size() > 4*g.taskBytes()*int64(1+table.Len()/vector.BatchRows)
		return !bulky && held.TryResize(combiner.Size())
	}
	err := batches(func(b *vector.Batch) error {
		a.Reset()
		if err := combiner.Add(a, b); err != nil || fits() {
			return err
		}
		return combiner.Spill()
	})
	if err != nil {
		return err
	}
	return combiner.Flush()
}
