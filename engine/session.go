package engine

import (
	"cmp"
	"context"
	"net"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/embersql/ember/engine/access"
	"github.com/embersql/ember/engine/catalog"
	"github.com/embersql/ember/engine/command"
	"github.com/embersql/ember/engine/settings"
	"github.com/embersql/ember/sql/sqlerr"
	"github.com/embersql/ember/storage/vector"
)

// Login says who a session is for. The zero value is the owner.
type Login struct {
	// User is taken on trust: a front door checks the password first.
	User     string
	Database string
	// Settings replace the defaults, also for RESET.
	Settings map[string]string
	Address  net.Addr
	// Client receives notices and COPY data. It may be nil.
	Client command.Client
	// Unlisted is for a monitor: its statements stay out of the job history, the latencies and the log.
	Unlisted bool
}

// Session is one client's state: its settings, transaction, prepared statements
// and portals. Only ID, Context, Cancel and Terminate are safe for concurrent use.
type Session struct {
	engine *Engine
	shared *command.Session
	data   *catalog.Session

	statements map[string]*Statement
	portals    map[string]*Portal
	// tx is nil between transactions.
	tx *transaction
	// received is when the statement in progress arrived, and zero if there is none.
	received  time.Time
	idleTimer *time.Timer
	// running is set during Run, where a cancel that falls between two steps stops the second.
	running bool
	// foresight passes from the parsing of a text to its first statement.
	foresight *catalog.Foresight
	// parsing is held while a long text is parsed.
	parsing *semaphore.Weighted
}

// Connect opens a session.
func (e *Engine) Connect(login Login) (*Session, error) {
	if err := catalog.CheckDatabase(cmp.Or(login.Database, Database)); err != nil {
		return nil, err
	}
	user := cmp.Or(login.User, access.Owner)
	if !e.users.Exists(user) {
		return nil, sqlerr.New(sqlerr.InvalidAuthorization, `role "%s" does not exist`, user)
	}
	store, err := settings.NewStore(map[string]string{
		"session_authorization": user,
		"is_superuser":          settings.OnOff(user == access.Owner),
		"max_connections":       strconv.Itoa(e.config.MaxSessions),
	}, login.Settings)
	if err != nil {
		return nil, err
	}
	backend, err := e.server.Backends.Add(e.life, user, user == access.Owner, login.Address)
	if err != nil {
		return nil, err
	}
	shared := &command.Session{Server: e.server, Backend: backend, Store: store, Client: login.Client, Unlisted: login.Unlisted}
	if shared.Client == nil {
		shared.Client = command.NoClient{}
	}
	s := &Session{
		engine: e, shared: shared, data: e.catalog.NewSession(backend.ID),
		statements: map[string]*Statement{}, portals: map[string]*Portal{}, parsing: semaphore.NewWeighted(1),
	}
	shared.Holdings = holdings{s}
	return s, nil
}

// Close rolls back the open transaction, and ends the session.
func (s *Session) Close() {
	s.rollback()
	s.closePortals(nil, func(*Portal) bool { return true })
	if err := s.data.Close(); err != nil {
		s.engine.config.Logger.Error("could not drop temporary tables", "error", err)
	}
	s.stopIdleTimer()
	s.shared.Backends.Remove(s.shared.Backend)
}

// ID returns the number that pg_backend_pid gives.
func (s *Session) ID() uint32 { return s.shared.Backend.ID }

// Context ends when the session is terminated, with the reason as its cause.
func (s *Session) Context() context.Context { return s.shared.Backend.Context }

// Cancel stops the running statement, if there is one.
func (s *Session) Cancel() { s.shared.Backend.Cancel() }

// Terminate stops the running statement and fails all later ones. The session must still be closed.
func (s *Session) Terminate(reason error) { s.shared.Backend.Terminate(reason) }

// Settings returns the settings in force.
func (s *Session) Settings() *settings.Values { return s.shared.Store.Current() }

// Exec runs a script of any number of statements, and discards their rows.
func (s *Session) Exec(ctx context.Context, script string) error {
	return s.Run(ctx, script, func(p *Portal) error {
		_, err := p.Fetch(ctx, 0, nil)
		return err
	})
}

// Query runs one statement, and calls emit with each batch of its result. A batch
// is valid until emit returns; Clone keeps it.
func (s *Session) Query(ctx context.Context, text string, emit func(*vector.Batch) error, args ...Argument) (err error) {
	defer func() { err = cmp.Or(err, s.Sync()) }()
	statement, err := s.Prepare(ctx, "", text)
	if err != nil {
		return err
	}
	statement.Vouch()
	portal, err := s.Bind(ctx, "", statement, args...)
	if err != nil {
		return err
	}
	_, err = portal.Fetch(ctx, 0, emit)
	return err
}

// Run executes a script as PostgreSQL's simple protocol does: in one transaction
// unless it says otherwise, and up to its first error. It calls fetch with each
// statement's portal, which fetch must read to its end.
func (s *Session) Run(ctx context.Context, script string, fetch func(*Portal) error) (err error) {
	s.shared.Backend.TakeCancel()
	s.running = true
	defer func() {
		if s.running = false; err != nil {
			s.Fail()
		}
		err = cmp.Or(err, s.Sync())
	}()
	s.Deallocate("")
	head, rest := s.cutAtDialect(script)
	isCut := rest != ""
	err = s.runPart(ctx, head, isCut, !isCut, fetch)
	for err == nil && rest != "" {
		head, rest = s.cutAtDialect(rest)
		err = s.runPart(ctx, head, isCut, rest == "", fetch)
	}
	return err
}

// runPart runs a whole script or, if it is cut, a part that is in one dialect.
func (s *Session) runPart(ctx context.Context, text string, isCut, isLast bool, fetch func(*Portal) error) error {
	parsed, err := s.parse(ctx, text)
	for i := 0; i < len(parsed) && err == nil; i++ {
		s.begin().inScript = isCut || len(parsed) > 1
		var portal *Portal
		if portal, err = s.Bind(ctx, "", &Statement{source: &parsed[i], noParams: true}); err == nil {
			portal.commits = isLast && i == len(parsed)-1
			err = fetch(portal)
			portal.Close()
		}
	}
	return err
}
