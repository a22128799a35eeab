package aggregate

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/internal/fastpath"
	"github.com/embersql/ember/planner/optimize/estimate"
	"github.com/embersql/ember/planner/optimize/rewrite"
	"github.com/embersql/ember/planner/plan"
)

// Costs, in nanoseconds.
const (
	probeCost    = 4   // for each row
	columnCost   = 0.8 // for each row and unit of width, to gather or to group by
	rowCost      = 1.5 // to aggregate a row
	operatorCost = 0.5 // for each row and node of a call's expressions
	farRowCost   = 8   // more, among over cachedGroups
	groupCost    = 20
	cachedGroups = 200_000
	// worthwhile is the share of the cost that a split must stay under.
	worthwhile = 0.8
)

// BelowJoins splits an Aggregate over ordered joins in two, if that is cheaper. The
// lower part goes on the input that has all the calls' arguments, and groups it by
// whatever the rest of the plan reads of it. Rows of one such group are all joined,
// filtered and grouped alike, so their partial results may stand for them.
func (r Rules) BelowJoins(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok || !hasJoin(aggregate.Input) || rewrite.AnyExpr(n, (*expr.Expr).Volatile) {
		return n
	}
	stages, ok := r.Stage(aggregate.Calls)
	if !ok {
		return n
	}
	for _, call := range stages.Partials {
		if slices.ContainsFunc(rewrite.CallExprs(&call.AggregateCall), (*expr.Expr).MayFail) {
			return n // it would see rows that a join drops
		}
	}
	s := splitter{Rules: r, upper: aggregate, stages: stages, dependencies: r.DependenciesOf(aggregate.Input)}
	for _, d := range r.divisions(stages) {
		s.descend(site{division: d, slot: &aggregate.Input, read: d.conditions, once: true})
	}
	if s.best.slot == nil || !fastpath.EarlyAggregation.On() {
		return n
	}
	return s.split(s.best)
}

func hasJoin(n plan.Node) bool {
	if filter, ok := n.(*plan.Filter); ok {
		n = filter.Input
	}
	_, ok := n.(*plan.Join)
	return ok
}

type splitter struct {
	Rules
	upper        *plan.Aggregate
	stages       *rewrite.Stages
	dependencies rewrite.Dependencies

	best   site
	saving float64
}

// site is a place for the lower Aggregate, with what lies between it and the upper.
type site struct {
	*division
	slot *plan.Node
	// read holds the columns that conditions on the way use.
	read expr.ColumnSet
	// cost is that of taking one row up.
	cost float64
	// padded means that an outer join adds NULL rows, and once that no join repeats a row.
	padded, once bool
}

func (s *splitter) descend(at site) {
	n := *at.slot
	if rewrite.AnyExpr(n, (*expr.Expr).Volatile) {
		return
	}
	at.read = slices.Clone(at.read)
	for _, slot := range n.Exprs() {
		(*slot).Columns(at.read.Add)
	}
	switch n := n.(type) {
	case *plan.Filter:
		if at.slot = &n.Input; hasJoin(n) {
			s.descend(at)
		}
	case *plan.Join:
		s.enter(at, n, &n.Left, n.Right, !n.BuildLeft)
		if n.Kind == plan.InnerJoin || n.Kind == plan.LeftJoin {
			at.padded = at.padded || n.Kind == plan.LeftJoin
			s.enter(at, n, &n.Right, n.Left, n.BuildLeft)
		}
	}
}

// enter considers one side of a join. If the join drops many of its rows, they must
// be dropped in the scan already, by the other side's keys, or they would be grouped.
func (s *splitter) enter(at site, join *plan.Join, side *plan.Node, other plan.Node, probes bool) {
	thinned := probes && len(join.Keys) == 1 && join.Condition == nil && join.Kind != plan.AntiJoin &&
		join.Keys[0].Left.Op == expr.Column && join.Keys[0].Right.Op == expr.Column
	if join.Kind == plan.FullJoin || !at.arguments.SubsetOf(plan.OutputSet(*side)) || !thinned && s.Rows(join) < s.Rows(*side)/2 {
		return
	}
	at.slot = side
	at.cost += s.joinCost(join)
	if join.Kind == plan.InnerJoin || join.Kind == plan.LeftJoin {
		at.once = at.once && s.MatchesOnce(other, rewrite.Conditions(join))
	}
	// Beside one row, such as a scalar subquery's, there is no look-up to save.
	if len(join.Keys) > 0 || s.Rows(other) > 1 {
		s.consider(at)
	}
	s.descend(at)
}

// joinCost is that of a row. A join that must find the unmatched rows of its build side probes twice.
func (s *splitter) joinCost(join *plan.Join) float64 {
	cost, build := float64(probeCost), join.Right
	if join.BuildLeft {
		build = join.Left
	}
	if s.Rows(build) > cachedGroups {
		cost += farRowCost
	}
	if join.BuildLeft && join.Kind == plan.LeftJoin {
		cost *= 2
	}
	return cost
}

func (s *splitter) consider(at site) {
	keys, ok := s.lowerKeys(at)
	if !ok || at.padded && !at.ignoresPadding() || s.DependenciesOf(*at.slot).Unique(plainKeys(keys)) {
		return
	}
	exprs := make([]*expr.Expr, len(keys))
	for i, key := range keys {
		exprs[i] = key.Expr
	}
	// Both counts shrink alike where joins thin the site.
	rows := s.Rows(*at.slot)
	kept := min(s.Rows(s.upper.Input)/rows, 1)
	rows, groups := rows*kept, s.Groups(*at.slot, exprs)*kept
	upperRow, upperGroups := aggregateCost(s.upper.Keys, s.stages.Partials, s.Rows(s.upper))
	before := rows*(at.cost+upperRow) + upperGroups
	lowerRow, lowerGroups := aggregateCost(keys, at.partials, groups)
	after := rows*lowerRow + lowerGroups + groups*at.cost
	if s.replacesUpper(at, keys) {
		after += groups * columnCost * estimate.Width(s.upper.Output())
	} else {
		after += groups*upperRow + upperGroups
	}
	if after < worthwhile*before && before-after > s.saving {
		s.best, s.saving = at, before-after
	}
}

// aggregateCost returns the cost for each row, and that of all the groups.
func aggregateCost(keys []plan.Assignment, calls []plan.AggregateColumn, groups float64) (row, all float64) {
	width := estimate.Width((&plan.Project{Columns: keys}).Output())
	if row = rowCost + width*columnCost; groups > cachedGroups {
		row += farRowCost
	}
	for _, call := range calls {
		for _, e := range rewrite.CallExprs(&call.AggregateCall) {
			row += operatorCost * float64(rewrite.Size(e))
		}
	}
	return row, groups * (groupCost + width*columnCost)
}

// replacesUpper reports whether each of the upper groups would have a single row.
func (s *splitter) replacesUpper(at site, keys []plan.Assignment) bool {
	known := s.dependencies.Closure(plainKeys(s.upper.Keys))
	return at.once && !slices.ContainsFunc(keys, func(key plan.Assignment) bool { return !key.Expr.Within(known) })
}

// lowerKeys returns what the plan above reads of a site. A key of the upper
// Aggregate that the site can compute keeps its column.
func (s *splitter) lowerKeys(at site) (keys []plan.Assignment, ok bool) {
	own, read := plan.OutputSet(*at.slot), slices.Clone(at.read)
	for _, key := range s.upper.Keys {
		if key.Expr.Op != expr.Column && key.Expr.Within(own) && !key.Expr.MayFail() && !at.padded {
			keys = append(keys, key)
		} else {
			key.Expr.Columns(read.Add)
		}
	}
	for _, column := range (*at.slot).Output() {
		if !read.Has(column.ID) {
			continue
		}
		if !rewrite.EqualMeansSame(column.Field) {
			return nil, false
		}
		keys = append(keys, plan.Assignment{Column: column, Expr: column.Ref()})
	}
	return keys, len(keys) > 0
}

func (s *splitter) split(at site) plan.Node {
	keys, _ := s.lowerKeys(at)
	*at.slot = &plan.Aggregate{Input: *at.slot, Keys: keys, Calls: at.partials}
	for i, key := range s.upper.Keys {
		if rewrite.Find(keys, key.Column.ID) != nil {
			s.upper.Keys[i].Expr = key.Column.Ref()
		}
	}
	s.upper.Calls = s.stages.Merge(at.states)
	return rewrite.Extend(s.upper, s.stages.Finish(rewrite.Results(s.upper.Calls))...)
}
