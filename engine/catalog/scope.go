package catalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/embersql/ember/planner/bind"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/sql/types"
)

// Scope is one statement's view of the catalog, in which a name keeps one meaning
// and a table one version until the statement takes a lock or makes a change. Its
// look-ups are safe for concurrent use; its binding, locks and changes are not.
type Scope struct {
	*Catalog
	view
	tx   *Tx
	ctx  context.Context
	path []string
	// Privileged lets the statement name file paths, and change what is not
	// temporary. It is set for the owner, and within views.
	Privileged bool
	// LockTimeout, unless zero, bounds each wait for a lock.
	LockTimeout time.Duration

	// within is the view whose query is being bound, or nil.
	within  *View
	binding *binding
}

// NewScope returns the scope of a statement that runs under ctx.
func (tx *Tx) NewScope(ctx context.Context, searchPath []string, privileged bool) *Scope {
	return &Scope{Catalog: tx.Catalog, view: tx.view(), tx: tx, ctx: ctx, path: searchPath, Privileged: privileged, binding: &binding{}}
}

// Context returns that of the scope's statement.
func (s *Scope) Context() context.Context { return s.ctx }

// refresh lets the statement see what one that started now would.
func (s *Scope) refresh() {
	if now := s.tx.view(); now != s.view {
		s.view, s.binding.tables = now, nil
		s.binding.seen.listed.Store(nil)
		s.Expect(nil)
	}
}

// Schemas returns all schemas, in order of OID, but not others' temporary ones.
func (s *Scope) Schemas() []Schema {
	schemas := []Schema{PGCatalog, Public, InformationSchema, Ember}
	for _, schema := range s.own.schemas.over(s.base.schemas) {
		schemas = append(schemas, *schema)
	}
	if temp, ok := s.schema(TempSchema); ok {
		schemas = append(schemas, temp)
	}
	slices.SortFunc(schemas, func(a, b Schema) int { return cmp.Compare(a.OID, b.OID) })
	return schemas
}

// Schema finds a schema by name.
func (s *Scope) Schema(name string) (Schema, error) {
	if schema, ok := s.schema(name); ok {
		return schema, nil
	}
	return Schema{}, sqlerr.New(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, name)
}

func (s *Scope) schema(name string) (Schema, bool) {
	for _, schema := range [...]Schema{Public, PGCatalog, InformationSchema, Ember} {
		if schema.Name == name {
			return schema, true
		}
	}
	if session := s.tx.session; name == TempSchema || name == session.temp.Name {
		return session.temp, session.hasTemp.Load()
	}
	if schema := s.own.schemas.get(s.base.schemas, name); schema != nil {
		return *schema, true
	}
	return Schema{}, false
}

// SearchPath returns the schemas of the search path that exist. With implicit it
// includes those that are searched without being named. "$user" matches nothing,
// since the owner shares a name with the schema of the system views.
func (s *Scope) SearchPath(implicit bool) []Schema {
	var schemas []Schema
	add := func(name string) {
		if schema, ok := s.schema(name); ok && !slices.Contains(schemas, schema) {
			schemas = append(schemas, schema)
		}
	}
	for _, name := range [...]string{TempSchema, PGCatalog.Name} {
		if implicit && !slices.Contains(s.path, name) {
			add(name)
		}
	}
	for _, name := range s.path {
		add(name)
	}
	return schemas
}

func refuseOtherDatabase(name bind.Name) error {
	if name.Database != "" && name.Database != Database {
		return sqlerr.New(sqlerr.FeatureNotSupported,
			`cross-database references are not implemented: "%s.%s.%s"`, name.Database, name.Schema, name.Relation)
	}
	return nil
}

// Searched returns the schemas in which a name is looked for.
func (s *Scope) Searched(name bind.Name) []Schema {
	if name.Schema == "" {
		return s.SearchPath(true)
	}
	if schema, ok := s.schema(name.Schema); ok {
		return []Schema{schema}
	}
	return nil
}

// Find is the one place where a name becomes a relation. It reads no file.
func (s *Scope) Find(name bind.Name) (*Relation, error) {
	if err := refuseOtherDatabase(name); err != nil {
		return nil, err
	}
	if use := s.use(name); use != nil {
		if r, err := s.ByOID(use.OID); r != nil || err != nil {
			return r, err
		}
		name.Schema = use.Schema // its files are gone, and something else may have their name
	}
	for _, schema := range s.Searched(name) {
		if r, err := s.findIn(schema, name); r != nil || err != nil {
			return r, err
		}
	}
	if name.Schema != "" {
		name.Relation = name.Schema + "." + name.Relation
	}
	return nil, sqlerr.New(sqlerr.UndefinedTable, `relation "%s" does not exist`, name.Relation)
}

func (s *Scope) findIn(schema Schema, name bind.Name) (*Relation, error) {
	key := qualifiedName{schema.OID, name.Relation}
	if schema.IsSystem() {
		return s.system[key], nil
	}
	if r := s.own.names.get(s.base.names, key); r != nil && r.Name == name.Relation {
		return r, nil
	}
	if schema != Public {
		return nil, nil
	}
	return s.findInPaths(name)
}

// ByOID returns a relation, or nil. It reads no file.
func (s *Scope) ByOID(oid uint32) (*Relation, error) {
	if r := s.relation(oid); r != nil {
		return r, nil
	}
	if name, ok := s.paths.nameOf(oid); ok {
		return s.findInPaths(bind.Name{Relation: name})
	}
	if i := slices.IndexFunc(s.config.System, func(r *Relation) bool { return r.OID == oid }); i >= 0 {
		return s.config.System[i], nil
	}
	return nil, nil
}

// Relations returns all relations but others' temporary ones, in order of OID. It reads no file.
func (s *Scope) Relations() ([]*Relation, error) {
	visible := func(r *Relation) bool { return !r.Temporary() || r.Schema == s.tx.session.temp }
	relations := slices.Concat(s.config.System, s.stored(visible))
	tables, err := s.config.Files.Tables(s.ctx)
	for _, t := range append(tables, s.pinned()...) {
		if s.own.names.get(s.base.names, qualifiedName{Public.OID, t.Name}) == nil {
			relations = append(relations, s.pathRelation(t))
		}
	}
	slices.SortStableFunc(relations, byOID)
	return slices.CompactFunc(relations, func(a, b *Relation) bool { return a.OID == b.OID }), err
}

func byOID(a, b *Relation) int { return cmp.Compare(a.OID, b.OID) }

// stored returns those that match of the relations that statements have defined.
func (s *Scope) stored(match func(*Relation) bool) (relations []*Relation) {
	for _, r := range s.own.relations.over(s.base.relations) {
		if match(r) {
			relations = append(relations, r)
		}
	}
	slices.SortFunc(relations, byOID)
	return relations
}

// Fields returns a relation's columns.
func (s *Scope) Fields(r *Relation) ([]types.Field, error) {
	if s.config.KeptFields != nil {
		if fields := s.config.KeptFields(s.ctx, r); fields != nil {
			return fields, nil
		}
	}
	switch {
	case r.Table != nil:
		return r.Table.Fields(), nil
	case r.View != nil:
		return r.View.Fields, nil
	case r.System != nil:
		return r.System.Fields, nil
	}
	snapshot, err := s.config.Files.Snapshot(s.ctx, *r.Files)
	if err != nil {
		return nil, err
	}
	return snapshot.Fields, nil
}

// Size returns the bytes that a relation occupies on disk.
func (s *Scope) Size(r *Relation) (size int64, _ error) {
	if r.Files != nil {
		return s.config.Files.Size(s.ctx, *r.Files)
	}
	for _, p := range s.Pieces(r) {
		size += p.Size()
	}
	return size, nil
}
