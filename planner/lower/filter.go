package lower

import (
	"slices"
	"strings"

	"github.com/embersql/ember/exec/expr"
	"github.com/embersql/ember/exec/keys"
	"github.com/embersql/ember/exec/scan"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/rdd/lineage"
	"github.com/embersql/ember/storage/source"
	"github.com/embersql/ember/storage/vector"
)

func (l *lowerer) filterNode(n *plan.Filter, d demand) relation {
	terms := expr.Conjuncts(n.Condition)
	_, given := l.given[n.Input]
	if n.Condition.Volatile() {
		in := l.node(n.Input, demand{columns: d.columns}.with(n.Condition))
		return l.filter(l.filter(in, terms, demand{columns: d.columns}), nil, d)
	}
	if table, ok := n.Input.(*plan.Scan); ok && !given && !l.isElsewhere(table) {
		return l.scan(table, terms, d)
	}
	return l.filter(l.node(n.Input, d.with(n.Condition)), terms, demand{columns: d.columns})
}

// filter applies a condition's terms and a demand's filters to a relation.
func (l *lowerer) filter(in relation, terms []*expr.Expr, d demand) relation {
	if len(terms)+len(d.filters) == 0 {
		return in
	}
	s := l.newSieve(in.layout, terms, d)
	return relation{in.Transform(s.op("filter", ""), func(t *lineage.Task, batches input, emit emit) error {
		filters, err := resolve(t, s.filters)
		if err != nil {
			return err
		}
		_, sift := s.open(t, filters, emit)
		return batches(func(b *vector.Batch) error { return sift(source.Decoded{Batch: b}) })
	}), s.output}
}

// sieve is the filtering that a scan and a filter have in common.
type sieve struct {
	*lowerer
	plan    *scan.Plan
	terms   []*expr.Expr
	filters []joinFilter
	output  []expr.ColumnID
}

func (l *lowerer) newSieve(layout []expr.ColumnID, terms []*expr.Expr, d demand) *sieve {
	s := &sieve{lowerer: l, terms: terms, output: d.of(layout)}
	var joined []expr.ColumnID
	for _, f := range d.filters {
		if !slices.Contains(s.filters, f) {
			s.filters, joined = append(s.filters, f), append(joined, f.column)
		}
	}
	in := relation{layout: layout}
	s.plan = scan.NewPlan(layout, terms, in.positions(joined), in.positions(s.output))
	return s
}

func (s *sieve) op(name, subject string) lineage.Op {
	op := lineage.Op{Name: name, Detail: func() string { return strings.TrimSpace(subject + s.describe()) }}
	for _, f := range s.filters {
		op.Needs = append(op.Needs, f.table)
	}
	return op
}

func (s *sieve) describe() (text string) {
	if len(s.terms) > 0 {
		text += " where " + expr.Conjoin(s.terms).Format(s.name)
	}
	var joined []string
	for _, f := range s.filters {
		joined = append(joined, s.name(f.column))
	}
	if len(joined) > 0 {
		text += " joinFilters=[" + strings.Join(joined, ", ") + "]"
	}
	return text
}

// open returns a scanner for the length of a task, and the function that gives it a chunk.
func (s *sieve) open(t *lineage.Task, filters []*keys.Filter, emit emit) (*scan.Scanner, func(source.Chunk) error) {
	scanner := s.plan.Open(s.env(t), filters)
	t.Defer(scanner.Close)
	return scanner, func(chunk source.Chunk) error {
		if err := scanner.Scan(chunk, emit); err != nil {
			return err
		}
		return t.Yield()
	}
}
