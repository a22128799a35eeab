// Package optimize rewrites a bound plan into the one that runs.
//
// Each rule has a file or a package that says why it is sound. None folds, repeats,
// drops or moves a volatile call, and none evaluates an expression that may fail on
// rows that PostgreSQL would keep from it.
package optimize

import (
	"slices"

	"github.com/embersql/ember/exec/eval"
	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/function"
	"github.com/embersql/ember/planner/optimize/aggregate"
	"github.com/embersql/ember/planner/optimize/estimate"
	"github.com/embersql/ember/planner/optimize/joinorder"
	"github.com/embersql/ember/planner/optimize/pushdown"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/optimize/share"
	"github.com/embersql/ember/planner/optimize/simplify"
	"github.com/embersql/ember/planner/optimize/unnest"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
)

// Query returns a plan with the rows of q for the given parameters, and leaves q
// as it is. The plan has no subquery, Parameter, Lateral or Sets; its Scans have
// only the columns that are used; and its Joins have their Keys, sides and estimates.
func Query(env *function.Env, functions *function.Table, q *plan.Query, params []types.Value) (plan.Node, error) {
	c := rewrite.NewContext(env, functions, q.IDs)
	o := &optimizer{Estimator: estimate.New(c)}
	root := o.instantiate(q.Root, params)
	for _, pass := range o.passes() {
		if root = pass(root); c.Err() != nil {
			return nil, c.Err()
		}
	}
	if err := o.failedConstant(root); err != nil {
		return nil, err
	}
	return root, nil
}

// failedConstant returns the error of a result column that could not be folded, such
// as 1/0. PostgreSQL raises it in planning, which clients can see.
func (o *optimizer) failedConstant(root plan.Node) error {
	for _, a := range plan.Assignments(root) {
		if e := a.Expr; e.Op == expr.Call && e.Within(nil) && !e.Volatile() {
			if _, err := eval.Constant(o.Env, e); err != nil {
				return err
			}
		}
	}
	return nil
}

type optimizer struct{ *estimate.Estimator }

func (o *optimizer) passes() []rewrite.Rule {
	aggregates := aggregate.Rules{Estimator: o.Estimator}
	return []rewrite.Rule{
		// Normal form.
		share.InlineSingle,
		o.removeRenames,
		o.everyNode(o.inlineConstants, o.simplify, o.settleLimit, aggregates.KeepOrder, aggregates.KnownExtremes, aggregates.ExpandGroupingSets),
		o.unnest,
		o.everyNode(aggregates.SeparateDistinct),
		o.pushFilters,
		removeSorts,
		o.thenIfChanged(o.joinTotals, o.removeRenames, o.pushFilters),
		o.everyNode(o.simplify, o.invertMonotone, aggregates.AbsorbProject, aggregates.SimplifyCalls, searchDuplicates, o.searchExtremes),
		o.everyNode(aggregates.SplitDistinct),
		o.everyNode(aggregates.FlattenRows),
		share.Aggregates,
		o.prune,

		// Choices by cost.
		o.orderJoins,
		o.prune,
		o.thenIfChanged(aggregates.BelowJoins, o.orderJoins),
		o.everyNode(aggregates.ReduceKeys, o.simplify, o.fuseTopN, o.computeOperands),
		o.everyNode(o.computeOnDimensions),
		o.prune,
		o.everyNode(o.avoidLoop, dropNullsBeforeLoop, o.finish, keepLeaders),
	}
}

// everyNode makes a pass that applies the rules in turn to each node, inputs first.
func (o *optimizer) everyNode(rules ...rewrite.Rule) rewrite.Rule {
	return func(root plan.Node) plan.Node {
		return rewrite.BottomUp(root, func(n plan.Node) plan.Node {
			for i := 0; i < len(rules) && o.Err() == nil; i++ {
				n = rules[i](n)
			}
			return n
		})
	}
}

// thenIfChanged makes a pass that applies a rule to each node, and runs some earlier
// passes again if it has matched.
func (o *optimizer) thenIfChanged(rule rewrite.Rule, again ...rewrite.Rule) rewrite.Rule {
	return func(root plan.Node) plan.Node {
		changed := false
		root = o.everyNode(func(n plan.Node) plan.Node {
			rewritten := rule(n)
			changed = changed || rewritten != n
			return rewritten
		})(root)
		if !changed {
			return root
		}
		o.Forget()
		for _, pass := range again {
			root = pass(root)
		}
		return root
	}
}

func (o *optimizer) simplify(n plan.Node) plan.Node { return simplify.Node(o.Context, n) }

func (o *optimizer) unnest(root plan.Node) plan.Node {
	root = unnest.Subqueries(o.Context, root)
	if !unnest.HasLaterals(root) {
		return root
	}
	// Filters go down first, so that subqueries are computed only for the rows that pass.
	return unnest.Laterals(o.Context, pushdown.Filters(o.Context, root))
}

// pushFilters goes on into the Subplans that turn out not to be worth sharing.
func (o *optimizer) pushFilters(root plan.Node) plan.Node {
	root = pushdown.Filters(o.Context, share.InlineSingle(root))
	root, inlined := share.InlineCheap(o.Estimator, root)
	if o.Forget(); inlined {
		return pushdown.Filters(o.Context, o.removeRenames(root))
	}
	return root
}

func (o *optimizer) orderJoins(root plan.Node) plan.Node { return joinorder.Order(o.Estimator, root) }

// finish estimates groups, drops the Projects that only held a layout in place, and
// refuses what unnesting could not make runnable.
func (o *optimizer) finish(n plan.Node) plan.Node {
	switch n := n.(type) {
	case *plan.Aggregate:
		n.Groups = o.Rows(n)
	case *plan.Window:
		if slices.ContainsFunc(n.Calls, hasVaryingFrame) {
			o.Fail(sqlerr.Unsupported("a frame offset that reads a table or an outer query"))
		}
	case *plan.Project:
		if onlyPasses(n) && slices.Equal(plan.Layout(n), plan.Layout(n.Input)) {
			return n.Input
		}
	}
	return n
}

func hasVaryingFrame(call plan.WindowColumn) bool {
	return slices.ContainsFunc([]*expr.Expr{call.Frame.Start.Offset, call.Frame.End.Offset}, func(offset *expr.Expr) bool {
		return offset != nil && !offset.Within(nil)
	})
}
