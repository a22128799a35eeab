// Package lower turns an optimised plan into RDD lineage.
//
// Each operator becomes a dataset of batches, under Spark's name for what it
// does. Lowering works from the root down, and tells each input what is wanted of
// it: which columns, and which filters of the joins above it to apply as early as
// it can.
package lower

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/exec/scan"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/vector"
)

// Dataset is an RDD of batches.
type Dataset = lineage.Dataset[*vector.Batch]

type (
	input = lineage.Input[*vector.Batch]
	emit  = lineage.Emit[*vector.Batch]
)

// Options are the surroundings of a statement.
type Options struct {
	Context *lineage.Context
	Env     *function.Env
	// Partitions is how many a shuffle writes. Zero leaves it to the estimates.
	Partitions int
	// Reuse shares shuffles and broadcasts with other statements.
	Reuse bool
	// Elsewhere, if set, has nodes that are not computed here.
	Elsewhere Elsewhere
}

// Elsewhere computes some nodes of a plan, such as those that a cluster runs.
type Elsewhere interface {
	Has(n plan.Node) bool
	// Rows returns some columns of such a node. It may have here lower the nodes that it reads.
	Rows(n plan.Node, columns []expr.ColumnID, here func(plan.Node) *Dataset) *Dataset
}

// Plan returns the lineage of a plan's rows. Nothing runs until an action does.
func Plan(options Options, root plan.Node) *Dataset {
	l := &lowerer{Options: options, name: lazyNames(root), subplans: map[*plan.Subplan]relation{}, cutoffs: map[*plan.Scan]*scan.Cutoff{}, broadcastKeys: map[*broadcastTable]string{}}
	return l.rows(root).Dataset
}

type lowerer struct {
	Options
	name     expr.Namer
	subplans map[*plan.Subplan]relation
	// broadcastKeys has the fingerprints of the broadcasts that may be reused.
	broadcastKeys map[*broadcastTable]string
	// cutoffs holds, while a top-N is lowered, its threshold for the scan below it.
	cutoffs map[*plan.Scan]*scan.Cutoff
	// given holds the nodes of a recursive step that are lowered already.
	given map[plan.Node]relation
}

// relation is a dataset and the ID of each column of its batches.
type relation struct {
	*Dataset
	layout []expr.ColumnID
}

func (r relation) positions(ids []expr.ColumnID) []int {
	positions := make([]int, len(ids))
	for i, id := range ids {
		positions[i] = slices.Index(r.layout, id)
	}
	return positions
}

// demand is what an operator wants of its input. Whatever in it drops rows must
// also be in stageKey.
type demand struct {
	// columns must be in the relation's layout, which may have others too.
	columns expr.ColumnSet
	// filters may be applied, and should be. Their columns are among columns.
	filters []joinFilter
}

// with returns d with the columns that some expressions use. They may be nil.
func (d demand) with(exprs ...*expr.Expr) demand {
	d.columns = slices.Clone(d.columns)
	for _, e := range exprs {
		if e != nil {
			e.Columns(d.columns.Add)
		}
	}
	return d
}

// of returns those of some columns that are demanded.
func (d demand) of(layout []expr.ColumnID) []expr.ColumnID {
	return slices.DeleteFunc(slices.Clone(layout), func(id expr.ColumnID) bool { return !d.columns.Has(id) })
}

// rows returns all of a node's output, in its own order of columns.
func (l *lowerer) rows(n plan.Node) relation {
	return l.arrange(l.node(n, demand{columns: plan.OutputSet(n)}), plan.Layout(n))
}

func (l *lowerer) isElsewhere(n plan.Node) bool { return l.Elsewhere != nil && l.Elsewhere.Has(n) }

func (l *lowerer) node(n plan.Node, d demand) relation {
	if r, ok := l.given[n]; ok {
		return l.filter(r, nil, d)
	}
	if l.isElsewhere(n) {
		wanted := d.with()
		for _, f := range d.filters {
			wanted.columns.Add(f.column)
		}
		layout := wanted.of(plan.Layout(n))
		return l.filter(relation{l.Elsewhere.Rows(n, layout, func(n plan.Node) *Dataset { return l.rows(n).Dataset }), layout}, nil, d)
	}
	switch n := n.(type) {
	case *plan.Scan:
		return l.scan(n, nil, d)
	case *plan.Filter:
		return l.filterNode(n, d)
	case *plan.Project:
		return l.projectNode(n, d)
	case *plan.Join:
		return l.join(n, d)
	case *plan.Aggregate:
		return l.reusedShuffle(n, d, l.aggregate(n, d))
	case *plan.Expand:
		return l.filter(l.expand(n, d), nil, d)
	case *plan.Union:
		return l.union(n, d)
	case *plan.Sort:
		return l.reusedShuffle(n, d, l.sortNode(n, d))
	case *plan.TopN:
		return l.topN(n, d)
	case *plan.Limit:
		return l.limit(n, d)
	case *plan.Window:
		return l.reusedShuffle(n, d, l.window(n, d))
	case *plan.Repartition:
		return l.reusedShuffle(n, d, l.repartition(n, d))
	default:
		return l.filter(l.whole(n), nil, d)
	}
}

// whole lowers the operators that let no demand through.
func (l *lowerer) whole(n plan.Node) relation {
	switch n := n.(type) {
	case *plan.Values:
		return l.values(n)
	case *plan.Reuse:
		return l.reuse(n)
	case *plan.Recursive:
		return l.recursive(n)
	case *plan.WorkScan:
		return l.parallelize(n.Work.Name, nil, n)
	default:
		panic(fmt.Sprintf("lower: %T was left in the plan", n))
	}
}

// op describes a step that stands for a node.
func (l *lowerer) op(name string, n plan.Node, needs ...lineage.Dependency) lineage.Op {
	return lineage.Op{Name: name, Detail: func() string { return plan.Describe(n, l.name) }, Needs: needs}
}

// env returns what functions see in a task.
func (l *lowerer) env(t *lineage.Task) *function.Env {
	env := *l.Env
	env.Context, env.Random = t.Context(), rand.New(rand.NewPCG(t.Seed(), 0))
	return &env
}

// arena returns an arena that ends with the task.
func arena(t *lineage.Task) *vector.Arena {
	a := new(vector.Arena)
	t.Defer(a.Release)
	return a
}

// lazyNames spares the statements that are not explained the naming of their columns.
func lazyNames(root plan.Node) expr.Namer {
	names := sync.OnceValue(func() expr.Namer { return plan.Names(root) })
	return func(id expr.ColumnID) string { return names()(id) }
}
