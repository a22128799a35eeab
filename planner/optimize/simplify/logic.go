package simplify

import (
	"slices"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/planner/optimize/rewrite"
)

// The rules of this file are laws of three-valued logic, apart from condition's.

// condition simplifies a simple expression further, given that NULL counts as false.
func (s *simplifier) condition(e *expr.Expr) *expr.Expr {
	switch {
	case rewrite.IsNullConstant(e):
		return expr.False
	case e.Op == expr.And || e.Op == expr.Or:
		if changed := e.MapArgs(s.condition); changed != e {
			return s.connective(changed)
		}
	case e.Op == expr.NotDistinct && (s.neverNull(e.Args[0]) || s.neverNull(e.Args[1])):
		return s.top(expr.Predicate(expr.Equal, e.Args...))
	case e.Op == expr.Coalesce && len(e.Args) == 2 && rewrite.NeverTrue(e.Args[1]):
		return s.condition(e.Args[0])
	}
	return e
}

func (s *simplifier) connective(e *expr.Expr) *expr.Expr {
	decisive := e.Op == expr.Or
	terms := make([]*expr.Expr, 0, len(e.Args))
	for _, arg := range e.Args {
		switch {
		case arg.Op == e.Op:
			terms = append(terms, arg.Args...)
		case arg.Op != expr.Constant || arg.Value.Null:
			terms = append(terms, arg)
		case (arg.Value.Int != 0) == decisive:
			if !slices.ContainsFunc(terms, (*expr.Expr).Volatile) {
				return arg
			}
			terms = append(terms, arg)
		}
	}
	if len(terms) > 1 && !slices.ContainsFunc(terms, isVariable) {
		return terms[0] // all are NULL
	}
	if e.Op == expr.And {
		return expr.Conjoin(terms)
	}
	return s.factor(mergeEqualities(terms))
}

// factor returns the OR of the terms: (a AND b) OR (a AND c) is a AND (b OR c).
// A conjunct that may fail stays behind those that may be guarding it.
func (s *simplifier) factor(terms []*expr.Expr) *expr.Expr {
	if len(terms) < 2 {
		return rewrite.Disjoin(terms)
	}
	common := slices.DeleteFunc(slices.Clone(expr.Conjuncts(terms[0])), func(e *expr.Expr) bool { return !rewrite.Harmless(e) })
	for _, term := range terms[1:] {
		if len(common) == 0 {
			break
		}
		conjuncts := expr.Conjuncts(term)
		common = slices.DeleteFunc(common, func(e *expr.Expr) bool { return rewrite.Index(conjuncts, e) < 0 })
	}
	if len(common) == 0 {
		return rewrite.Disjoin(terms)
	}
	rests := make([]*expr.Expr, len(terms))
	for i, term := range terms {
		_, rest := rewrite.Partition(expr.Conjuncts(term), func(e *expr.Expr) bool { return rewrite.Index(common, e) >= 0 })
		rests[i] = expr.Conjoin(rest)
	}
	return s.connective(expr.Predicate(expr.And, append(common, s.connective(expr.Predicate(expr.Or, rests...)))...))
}

// mergeEqualities makes one IN of the terms of an OR that compare one operand with constants.
func mergeEqualities(terms []*expr.Expr) []*expr.Expr {
	isList := func(e *expr.Expr) bool { return e.Op == expr.In || e.Op == expr.Equal && e.Args[1].Op == expr.Constant }
	var merged []*expr.Expr
	var lists []int
	for _, term := range terms {
		if !isList(term) || term.Volatile() {
			merged = append(merged, term)
			continue
		}
		i := slices.IndexFunc(lists, func(at int) bool { return expr.Same(merged[at].Args[0], term.Args[0]) })
		if i < 0 {
			lists, merged = append(lists, len(merged)), append(merged, term.WithArgs(slices.Clip(term.Args)))
			continue
		}
		list := merged[lists[i]]
		list.Op, list.Args = expr.In, append(list.Args, term.Args[1:]...)
	}
	return merged
}

// not moves a NOT inwards. Every type's order is total: NaN has a place in it.
func (s *simplifier) not(e *expr.Expr) *expr.Expr {
	switch arg := e.Args[0]; {
	case rewrite.IsNullConstant(arg):
		return arg
	case arg.Op == expr.Constant:
		return boolean(arg.Value.Int == 0)
	case arg.Op == expr.Not:
		return arg.Args[0]
	case arg.Op.IsOrdering():
		return expr.Predicate(arg.Op.Opposite(), arg.Args...)
	case arg.Op == expr.And || arg.Op == expr.Or:
		negated := arg.MapArgs(func(term *expr.Expr) *expr.Expr { return s.not(rewrite.Not(term)) })
		return s.connective(expr.Predicate(arg.Op.Opposite(), negated.Args...))
	default:
		return e
	}
}
