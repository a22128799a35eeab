package catalog

import (
	"context"
	"slices"
	"sync/atomic"
)

// Session is what one client's transactions share: a temporary schema.
type Session struct {
	catalog *Catalog
	temp    Schema
	// hasTemp is set once the schema has been used.
	hasTemp atomic.Bool
	// listedPaths is set if a statement has listed the PATHs since the last Foresee.
	listedPaths atomic.Bool
	// fleeting lists the tables that were created with an ON COMMIT action.
	fleeting []uint32
}

// NewSession returns the session with a process ID.
func (c *Catalog) NewSession(id uint32) *Session {
	return &Session{catalog: c, temp: Schema{c.NewOID(), TempSchema + "_" + formatOID(id)}}
}

// Close drops the session's temporary relations. Its transaction must have ended.
func (s *Session) Close() error {
	if !s.hasTemp.Load() {
		return nil
	}
	tx := s.Begin()
	tx.NewScope(context.Background(), nil, false).DropTemporary()
	return tx.Commit(context.Background())
}

// DropTemporary drops the session's temporary relations. Only other such
// relations can depend on them.
func (s *Scope) DropTemporary() {
	s.refresh()
	for _, r := range s.Members(s.tx.session.temp) {
		s.Drop(r)
	}
}

// endFleeting does what the session's tables ask for ON COMMIT.
func (s *Scope) endFleeting() {
	session := s.tx.session
	// One that this transaction drops comes back if it fails to commit.
	session.fleeting = slices.DeleteFunc(session.fleeting, func(oid uint32) bool { return s.relation(oid) == nil && s.base.relations[oid] == nil })
	var doomed []*Relation
	for _, oid := range session.fleeting {
		switch r := s.relation(oid); {
		case r == nil:
		case r.Table.OnCommit == DropTable:
			doomed = append(doomed, r)
		case len(s.Pieces(r)) > 0:
			s.Replace(r, nil)
		}
	}
	for i := 0; i < len(doomed); i++ {
		s.Drop(doomed[i])
		doomed = append(doomed, s.Dependents(doomed[i])...)
	}
}
