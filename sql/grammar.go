package sql

import (
	"errors"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/embersql/ember/sql/sqlerr"
)

// parseTree runs PostgreSQL's parser on one statement that follows offset characters.
func parseTree(text string, offset int) (*pg.Node, error) {
	trees, err := parseTrees(text, offset)
	if err != nil {
		return nil, err
	}
	if len(trees.Stmts) != 1 {
		return nil, sqlerr.New(sqlerr.SyntaxError, "syntax error").At(offset + 1)
	}
	return trees.Stmts[0].Stmt, nil
}

func parseTrees(text string, offset int) (*pg.ParseResult, error) {
	json, err := parseToJSON(text)
	if failure, ok := errors.AsType[*grammarError](err); ok {
		return nil, classify(failure, offset)
	} else if err != nil {
		return nil, sqlerr.From(err)
	}
	if !utf8.ValidString(json) {
		// The text was valid UTF-8, but the escapes in a string need not be.
		return nil, sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8"`)
	}
	return (&treeReader{json}).readParseResult(), nil
}

// grammarCodes restores the SQLSTATEs, which the parser's library drops.
var grammarCodes = []struct {
	phrase string
	code   sqlerr.Code
}{
	{"memory exhausted", sqlerr.StatementTooComplex},
	{"frame ", sqlerr.WindowingError},
	{"implemented", sqlerr.FeatureNotSupported},
	{"supported", sqlerr.FeatureNotSupported},
	{"invalid byte sequence", sqlerr.CharacterNotInRepertoire},
	{"precision for type float", sqlerr.InvalidParameterValue},
}

func classify(failure *grammarError, offset int) *sqlerr.Error {
	err := sqlerr.New(sqlerr.SyntaxError, "%s", failure.Message)
	if failure.Cursorpos > 0 {
		err.Position = offset + failure.Cursorpos
	}
	complaint, _, _ := strings.Cut(failure.Message, `"`)
	for _, known := range grammarCodes {
		if strings.Contains(complaint, known.phrase) {
			err.Code = known.code
		}
	}
	return err
}

// Deparse returns SQL text for a statement's tree.
func Deparse(tree *pg.Node) (string, error) {
	// The library accepts only trees that bear its exact version.
	result, err := parseTrees("", 0)
	if err != nil {
		return "", err
	}
	result.Stmts = []*pg.RawStmt{{Stmt: tree}}
	return deparse(result)
}
