package catalog

import (
	"slices"
	"sync/atomic"

	"github.com/embersql/ember/planner/bind"
	"github.com/embersql/ember/planner/plan"
	"github.com/embersql/ember/planner/table"
	"github.com/embersql/ember/sql/types"
)

// binding is what a statement has taken from the catalog.
type binding struct {
	tables map[uint32]plan.Table
	reads  Reads
	uses   []Use

	seen      Sight
	trusted   *Sight
	foresight atomic.Pointer[Foresight]
}

// Reads are the look-ups behind a plan. Each repeats itself in another scope,
// and reports whether the answer is the same.
type Reads []func(*Scope) bool

// Stale are reads that never hold.
var Stale = Reads{func(*Scope) bool { return false }}

// HoldIn reports whether the plan is still right for a later statement.
func (reads Reads) HoldIn(s *Scope) bool {
	return !slices.ContainsFunc(reads, func(holds func(*Scope) bool) bool { return !holds(s) })
}

// Reads returns the look-ups that binding has made so far.
func (s *Scope) Reads() Reads { return s.binding.reads }

// Uses returns the relations that the statement itself has named.
func (s *Scope) Uses() []Use { return s.binding.uses }

// FindTarget is Find for the table that a statement will change. The plan holds
// for as long as the name means the same definition, whatever the rows.
func (s *Scope) FindTarget(name bind.Name) (*Relation, error) {
	r, err := s.Find(name)
	s.binding.reads = append(s.binding.reads, func(later *Scope) bool {
		now, _ := later.Find(name)
		return now == r
	})
	return r, err
}

// Relation implements bind.Catalog.
func (s *Scope) Relation(name bind.Name) (*bind.Relation, error) {
	r, t, err := s.open(name)
	if err != nil {
		return nil, err
	}
	within := s.within
	s.binding.reads = append(s.binding.reads, func(later *Scope) bool {
		if within != nil {
			later = later.withinView(within)
		}
		now, nowTable, err := later.open(name)
		return err == nil && now.OID == r.OID && now.View == r.View && now.Table == r.Table && nowTable == t
	})
	bound := &bind.Relation{OID: r.OID, Schema: r.Schema.Name, Name: r.Name, Table: t, AnyCase: r.Files != nil, WithFile: s.WithFile(r.Name, r.Files)}
	if t == nil {
		bound.View = s.BindView(r.View)
	}
	if r.Table != nil {
		bound.PrimaryKey = r.Table.PrimaryKey()
	}
	if use := s.use(name); use != nil {
		bound.Schema, bound.Name = use.Schema, use.Name
		if use.OID == r.OID {
			bound.Columns = use.Columns
		}
	} else if !slices.ContainsFunc(s.binding.uses, func(use Use) bool { return use.Written == name }) {
		s.binding.uses = append(s.binding.uses, Use{name, r.OID, r.Schema.Name, r.Name, r.ColumnNames()})
	}
	return bound, nil
}

// use returns what a name means within a view.
func (s *Scope) use(name bind.Name) *Use {
	for i := 0; s.within != nil && i < len(s.within.Uses); i++ {
		if use := &s.within.Uses[i]; use.Written == name {
			return use
		}
	}
	return nil
}

// ColumnNames returns nil unless the catalog has the last word on them.
func (r *Relation) ColumnNames() []string {
	switch {
	case r.Table != nil:
		return namesOf(r.Table.Fields())
	case r.View != nil:
		return namesOf(r.View.Fields)
	}
	return nil
}

func namesOf(fields []types.Field) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// BindView returns a view as the binder takes it.
func (s *Scope) BindView(v *View) *bind.View {
	return &bind.View{Query: v.Query, Catalog: s.withinView(v), Columns: namesOf(v.Fields)}
}

func (s Scope) withinView(v *View) *Scope {
	s.within, s.Privileged = v, true
	return &s
}

// TableFunction implements bind.Catalog. A plan that calls one is never reused.
func (s *Scope) TableFunction(name string) bind.TableFunction {
	if s.config.TableFunction == nil {
		return nil
	}
	f := s.config.TableFunction(s, name)
	if f != nil {
		s.binding.reads = append(s.binding.reads, Stale...)
	}
	return f
}

// open returns a relation and the table that holds its rows, which is nil for a
// view that must be expanded.
func (s *Scope) open(name bind.Name) (*Relation, plan.Table, error) {
	r, err := s.Find(name)
	if err != nil {
		return nil, nil, err
	}
	s.tx.noteRead(r)
	t, ok := s.binding.tables[r.OID]
	if ok {
		return r, t, nil
	}
	if s.config.Substitute != nil {
		t, err = s.config.Substitute(s.ctx, r)
	}
	if t == nil && err == nil {
		t, err = s.Source(r)
	}
	if err != nil {
		return nil, nil, err
	}
	if s.binding.tables == nil {
		s.binding.tables = map[uint32]plan.Table{}
	}
	s.binding.tables[r.OID] = t
	return r, t, nil
}

// Source returns a table's rows as they are now, ignoring any Substitute. It is nil for a view.
func (s *Scope) Source(r *Relation) (plan.Table, error) {
	switch {
	case r.Table != nil && s.Dirty(r):
		return newContents(r, s.Pieces(r)).table(), nil
	case r.Table != nil:
		return s.base.contents[r.OID].table(), nil
	case r.Files != nil:
		return s.openFiles(r)
	case r.System != nil:
		rows, err := r.System.Read(s.ctx)
		if err != nil {
			return nil, err
		}
		return table.New(r.Name, rows), nil
	}
	return nil, nil
}
