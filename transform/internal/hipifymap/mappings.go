package hipifymap

import (
	"fmt"
	"maps"
	"slices"
)

// mappingList is the variable that names the dictionaries in use; a later one overrides an earlier one.
const mappingList = "CUDA_TO_HIP_MAPPINGS"

// mapping is the value of one key, with the annotations of version 1 that matter to an extension.
type mapping struct {
	replacement string
	caffe2      bool // only for Caffe2's own sources
	special     bool // only where no earlier dictionary has the key
}

// mappingsReader reads a cuda_to_hip_mappings.py as data: assignments of strings, dictionaries and one list.
type mappingsReader struct {
	pythonReader
	constants    map[string]string
	dictionaries map[string][]keyedMapping
	order        []string
}

type keyedMapping struct {
	key string
	mapping
}

// readMappings returns the table that hipify builds from a cuda_to_hip_mappings.py for an extension.
func readMappings(name, source string) (map[string]string, error) {
	r := mappingsReader{
		pythonReader: pythonReader{name: name, source: source},
		constants:    map[string]string{},
		dictionaries: map[string][]keyedMapping{},
	}
	for r.advance(); r.kind != pythonEnd; {
		r.statement()
	}
	if r.err != nil {
		return nil, r.err
	}
	if len(r.order) == 0 {
		return nil, fmt.Errorf("%s:1: there is no list %s, so this is not hipify's cuda_to_hip_mappings.py", name, mappingList)
	}
	size := 0
	for entries := range maps.Values(r.dictionaries) {
		size += len(entries)
	}
	table := make(map[string]string, size)
	for _, dictionary := range r.order {
		// Of a key that a dictionary repeats, only the last value counts.
		seen := make(map[string]bool, len(r.dictionaries[dictionary]))
		for _, entry := range slices.Backward(r.dictionaries[dictionary]) {
			if !seen[entry.key] && !entry.caffe2 && (!entry.special || table[entry.key] == "") {
				table[entry.key] = entry.replacement
			}
			seen[entry.key] = true
		}
	}
	return table, nil
}

// statement reads an assignment of interest, or else skips a token.
func (r *mappingsReader) statement() {
	name, isWord := r.text, r.kind == pythonWord
	r.advance()
	_, isDictionary := r.dictionaries[name]
	switch {
	case !isWord:
	case isDictionary && r.take("["):
		key := r.stringValue()
		if r.take("]") && r.take("=") {
			r.dictionaries[name] = append(r.dictionaries[name], keyedMapping{key, r.value()})
		}
	case !r.take("="):
	case name == mappingList:
		r.list()
	case r.kind == pythonString:
		r.constants[name] = r.stringValue()
	case r.take("OrderedDict"), r.take("collections") && r.take(".") && r.take("OrderedDict"):
		r.dictionaries[name] = r.pairs()
	}
}

func (r *mappingsReader) list() {
	r.expect("[")
	for r.order = nil; r.err == nil && !r.take("]"); r.take(",") {
		if _, ok := r.dictionaries[r.text]; !ok {
			r.fail(fmt.Sprintf("%q is not an OrderedDict of this file", r.text))
		}
		r.order = append(r.order, r.text)
		r.advance()
	}
}

// pairs reads ([(key, value), ...]).
func (r *mappingsReader) pairs() (entries []keyedMapping) {
	r.expect("(")
	if r.take(")") {
		return nil
	}
	r.expect("[")
	for ; r.err == nil && !r.take("]"); r.take(",") {
		r.expect("(")
		key := r.stringValue()
		if key == "" {
			r.fail("a key must not be empty")
		}
		r.expect(",")
		entries = append(entries, keyedMapping{key, r.value()})
		r.take(",")
		r.expect(")")
	}
	return entries
}

// value reads "hip", or ("hip", ANNOTATION, ...).
func (r *mappingsReader) value() mapping {
	if !r.take("(") {
		return mapping{replacement: r.stringValue()}
	}
	value := mapping{replacement: r.stringValue()}
	for ; r.kind == pythonWord || r.is(",") || r.is("."); r.advance() {
		value.caffe2 = value.caffe2 || r.is("API_CAFFE2")
		value.special = value.special || r.is("API_SPECIAL") || r.is("API_SPARSE")
	}
	r.expect(")")
	return value
}

// stringValue reads a string or a constant. Of `a if condition else b` it takes what a current
// public ROCm gets: the conditions test for an old release or for a private build.
func (r *mappingsReader) stringValue() string {
	value, isConstant := r.constants[r.text]
	if r.kind == pythonString {
		value = r.text
	} else if !isConstant {
		r.fail("expected a string; hipshift reads this file as data and does not run it")
	}
	r.advance()
	if !r.is("if") || r.startsLine() {
		return value
	}
	holds := false
	for ; r.kind != pythonEnd && !r.is("else"); r.advance() {
		holds = holds != (r.is(">") || r.is("not"))
	}
	r.expect("else")
	if otherwise := r.stringValue(); !holds {
		return otherwise
	}
	return value
}

// startsLine tells the statement `if` at the margin from the one in an expression.
func (r *mappingsReader) startsLine() bool { return r.source[r.start-1] == '\n' }
