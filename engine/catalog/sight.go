package catalog

import (
	"sync"
	"sync/atomic"

	"github.com/embersql/ember/storage/files"
	"github.com/embersql/ember/storage/source"
)

// Sight is what a statement has seen of the files.
type Sight struct {
	listed    atomic.Pointer[[]files.Table]
	snapshots sync.Map // of *source.Table, by OID
}

// Sight returns what the scope has seen so far.
func (s *Scope) Sight() *Sight { return &s.binding.seen }

// Trusting calls f while the scope takes the files to be as they were seen.
func (s *Scope) Trusting(seen *Sight, f func() error) error {
	s.binding.trusted = seen
	defer func() { s.binding.trusted = nil }()
	return f()
}

// listPaths lists the PATHs once, however many tables a statement names.
func (s *Scope) listPaths() ([]files.Table, error) {
	listed := s.binding.seen.listed.Load()
	if listed == nil && s.binding.trusted != nil {
		listed = s.binding.trusted.listed.Load()
	}
	if listed == nil {
		s.tx.session.listedPaths.Store(true)
		tables, err := s.binding.foresight.Swap(nil).tables(s.ctx, s.config.Files)
		if err != nil {
			return tables, err
		}
		listed = &tables
	}
	s.binding.seen.listed.Store(listed)
	return *listed, nil
}

func (s *Scope) snapshot(r *Relation) (*source.Table, error) {
	if trusted := s.binding.trusted; trusted != nil {
		if known, ok := trusted.snapshots.Load(r.OID); ok {
			return known.(*source.Table), nil
		}
	}
	var seen []files.Table
	if listed := s.binding.seen.listed.Load(); listed != nil {
		seen = *listed
	}
	snapshot, err := s.config.Files.Snapshot(s.ctx, *r.Files, seen...)
	if err == nil {
		s.binding.seen.snapshots.Store(r.OID, snapshot)
	}
	return snapshot, err
}
