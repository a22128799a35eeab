//go:build cgo

package sql

import pg "github.com/pganalyze/pg_query_go/v6"

var libraryTrees = pg.Parse
