package eval

import (
	"path"
	"slices"
	"strings"
)

// SourcesMissingOnROCm returns the .cu files, as they are written, that a script lists for CUDA and not for HIP.
// It finds some only where the script spells out both lists, and the two have a .cu file in common.
func (s *Script) SourcesMissingOnROCm() []string {
	onROCm := s.In(Situation{OnROCm: true})
	isForROCm := func(statement *Statement) bool {
		return s.RunsOnlyOnROCm(statement.Scope) || NameOf(statement.Variable).has(rocmWords...)
	}
	isForCUDA := func(statement *Statement) bool {
		return onROCm.Enters(statement.Scope) == No || NameOf(statement.Variable).has(cudaWords...) && !isForROCm(statement) && !s.isReadIn(onROCm, statement.Variable)
	}
	var forCUDA []string
	forROCm, elsewhere := map[string]bool{}, map[string]bool{}
	for _, word := range s.words {
		for _, file := range strings.FieldsFunc(s.Slice(word.Span), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"';`, r) }) {
			switch {
			case !strings.Contains(file, ".cu"):
			case isForCUDA(word.Statement):
				forCUDA = append(forCUDA, file)
			case strings.Contains(file, "*"):
				return nil // ROCm may get any file by this
			default:
				forROCm[file], elsewhere[path.Base(file)] = forROCm[file] || isForROCm(word.Statement), true
			}
		}
	}
	if !slices.ContainsFunc(forCUDA, func(file string) bool { return forROCm[file] }) {
		return nil
	}
	return slices.DeleteFunc(forCUDA, func(file string) bool { return path.Ext(file) != ".cu" || elsewhere[path.Base(file)] })
}

// isReadIn reports whether a build may use a variable. One that this file never reads is there for another.
func (s *Script) isReadIn(b *Build, variable string) bool {
	const mostReaders = 32
	readers := s.readers[variable]
	return len(readers) == 0 || len(readers) > mostReaders || slices.ContainsFunc(readers, func(reader *Statement) bool { return b.Enters(reader.Scope) != No })
}
