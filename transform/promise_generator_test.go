package transform_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const configName = "hipshift.toml"

// projectMaker makes a small project, and edits of it.
type projectMaker struct {
	*rand.Rand
	headers, sources   []string
	pieces, conditions []string
	numbers            int
}

func (m *projectMaker) pick(choices ...string) string { return pickOne(m.Rand, choices...) }

func (m *projectMaker) oneIn(n int) bool { return m.IntN(n) == 0 }

func newProjectMaker(seed uint64) *projectMaker {
	m := &projectMaker{Rand: rand.New(rand.NewPCG(seed, 1))}
	for range 1 + m.IntN(3) {
		m.pieces = append(m.pieces, projectTopics[m.pick(slices.Sorted(maps.Keys(projectTopics))...)]...)
	}
	for range 2 + m.IntN(5) {
		m.conditions = append(m.conditions, m.pick(conditionPieces...))
	}
	for n := range 2 + m.IntN(4) {
		m.headers = append(m.headers, fmt.Sprint(m.pickFolder(), "h", n, m.pick(".h", ".h", ".h", ".cuh", ".cuh", ".hpp", ".inl", ".icc", ".txx")))
	}
	extensions := [][]string{{".cu"}, {".cu", ".cu", ".cpp"}, {".cu", ".cu", ".cpp", ".hip"}, {".hip", ".hip", ".cpp"}}[m.IntN(4)]
	for n := range 1 + m.IntN(4) {
		m.sources = append(m.sources, fmt.Sprint(m.pickFolder(), "s", n, m.pick(extensions...)))
	}
	return m
}

func (m *projectMaker) pickFolder() string { return m.pick("", "", "src/", "src/detail/", "include/") }

// code returns the project's sources and headers.
func (m *projectMaker) code() files {
	tree := files{}
	for _, name := range slices.Concat(m.headers, m.sources) {
		tree[name] = m.file(name)
	}
	return tree
}

// configured returns all of a project, with one of the converters.
func (m *projectMaker) configured() files {
	tree := m.code()
	if !m.oneIn(5) {
		tree[configName] = m.pick("", `converter = "none"`+"\n", `converter = "none"`+"\n", `converter = "hipshift"`+"\n", `converter = "torch"`+"\n",
			`converter = "torch-v1"`+"\n", `converter = "perl"`+"\nwarnings_are_errors = true\n") + m.pick("", allSources) + m.settings()
	}
	for _, name := range slices.Sorted(maps.Keys(buildFilePieces)) {
		if m.oneIn(3) {
			tree[name] = m.file(name)
		}
	}
	return tree
}

const allSources = `sources = ["**/*.{cu,cpp,hip}"]` + "\n"

// settings returns the keys of a configuration that say nothing of its converter or its sources.
func (m *projectMaker) settings() (text string) {
	for _, lines := range [][]string{
		{`rocm = ">=6.2"`, `rocm = ">=6.2"`, `rocm = "7.0"`, `rocm = ">=5.7"`}, {`targets = ["gfx942"]`, `targets = ["gfx90a", "gfx1100"]`},
		{`defines = ["WITH_B"]`, `defines = ["USE_ROCM"]`}, {`warp = "32"`, `warp = "native"`, ""}, {`include_dirs = ["include"]`, ""},
		{`exclude = ["src/detail"]`, `cuda_only = ["src/detail"]`, "", ""},
	} {
		if line := m.pick(lines...); line != "" && m.oneIn(2) {
			text += line + "\n"
		}
	}
	return text
}

func (m *projectMaker) file(name string) (text string) {
	isHeader := path.Base(name)[0] == 'h'
	if buildFilePieces[name] == nil {
		for range m.IntN(3) {
			text += m.include(name)
		}
	}
	if !isHeader && buildFilePieces[name] == nil {
		text += m.include(name)
	}
	for range 1 + m.IntN(4) {
		text += m.block(name, 0)
	}
	switch guard := strings.ToUpper(strings.ReplaceAll(path.Base(name), ".", "_")); {
	case isHeader && m.oneIn(3):
		return "#ifndef " + guard + "\n#define " + guard + "\n" + text + "#endif\n"
	case isHeader && !m.oneIn(4):
		return "#pragma once\n" + text
	}
	return text
}

// block returns some whole lines for a file.
func (m *projectMaker) block(name string, depth int) string {
	if pieces := buildFilePieces[name]; pieces != nil {
		return m.numbered(pieces...)
	}
	switch kind := m.IntN(12); {
	case kind < 3 && depth < 2:
		text := m.pick(m.conditions...) + "\n" + m.block(name, depth+1)
		if m.oneIn(2) {
			text += m.block(name, depth+1)
		}
		if m.oneIn(8) {
			text += m.pick("#elif LEVEL == 1\n", "#elif defined(__CUDACC__)\n", "#elif defined(__HIPCC__)\n") + m.block(name, depth+1)
		}
		if m.oneIn(3) {
			text += "#else\n" + m.block(name, depth+1)
		}
		return text + "#endif\n"
	case kind < 5:
		return m.include(name)
	case kind == 5:
		return m.numbered(steeringPieces...)
	case kind == 6 && m.oneIn(2):
		return m.numbered(projectTopics["plain"]...)
	}
	return m.numbered(m.pieces...)
}

func (m *projectMaker) numbered(pieces ...string) string {
	m.numbers++
	return strings.ReplaceAll(m.pick(pieces...), "§", strconv.Itoa(m.numbers)) + "\n"
}

// include returns an include for a file. A header mostly names a later one, which gives chains and diamonds, and few cycles.
func (m *projectMaker) include(from string) string {
	choices := m.headers[slices.Index(m.headers, from)+1:]
	if m.oneIn(15) {
		choices = slices.Concat(m.headers, m.sources)
	}
	choices = slices.DeleteFunc(slices.Clone(choices), func(name string) bool { return name == from })
	if len(choices) == 0 {
		return ""
	}
	target := m.pick(choices...)
	relative, _ := filepath.Rel(path.Dir(from), target) // both are relative
	return "#include " + m.pick(`"`+relative+`"`, `"`+relative+`"`, `"`+path.Base(target)+`"`, "<"+target+">") + "\n"
}

// An edited project is one tree: these marks begin the lines, and the names of the files, that only one side of the edit has.
const (
	onlyBefore = "⊖"
	onlyAfter  = "⊕"
)

func markLines(mark, text string) (marked string) {
	for line := range strings.Lines(text) {
		marked += mark + line
	}
	return marked
}

// sideOf returns an edited project as it was before or after.
func sideOf(edited files, side string) files {
	keep := func(text string) (string, bool) {
		text = strings.TrimPrefix(text, side)
		return text, !strings.HasPrefix(text, onlyBefore) && !strings.HasPrefix(text, onlyAfter)
	}
	tree := files{}
	for marked, text := range edited {
		name, exists := keep(marked)
		if !exists {
			continue
		}
		var kept strings.Builder
		for line := range strings.Lines(text) {
			if line, exists := keep(line); exists {
				kept.WriteString(line)
			}
		}
		tree[name] = kept.String()
	}
	return tree
}

// changedFiles returns the sorted names of the files that differ between two trees.
func changedFiles(before, after files) []string {
	all := maps.Clone(before)
	maps.Copy(all, after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		old, was := before[name]
		now, is := after[name]
		return was == is && old == now
	})
}

// edit returns a project with one more edit, of one file.
func (m *projectMaker) edit(tree files) files {
	edited := maps.Clone(tree)
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(name string) bool {
		return name == configName || name == recordName || name == generatedHeader || tree[name] == "" || strings.ContainsAny(name+tree[name], onlyBefore+onlyAfter)
	})
	if len(names) == 0 {
		return edited
	}
	name := m.pick(names...)
	lines := slices.Collect(strings.Lines(tree[name]))
	at := m.IntN(len(lines))
	switch kind := m.IntN(16); {
	case kind == 0:
		delete(edited, name)
		edited[onlyBefore+name] = tree[name]
		return edited
	case kind == 1: // which may hide one of the same name
		added := m.pickFolder() + m.pick(path.Base(m.pick(m.headers...)), "s9.cu", "s9.hip")
		if tree[added]+tree[onlyBefore+added]+tree[onlyAfter+added] == "" {
			edited[onlyAfter+added] = m.file(added)
		}
		return edited
	case kind < 7:
		lines[at] = markLines(onlyAfter, m.block(name, 1)) + lines[at]
	case kind < 13:
		lines[at] = onlyBefore + lines[at]
	case strings.HasPrefix(lines[at], "#if"):
		lines[at] = onlyBefore + lines[at] + onlyAfter + m.pick(conditionPieces...) + "\n"
	default:
		lines[at] = onlyBefore + lines[at] + markLines(onlyAfter, m.block(name, 1))
	}
	edited[name] = strings.Join(lines, "")
	return edited
}

// move returns a project in which a file gets a new name, or a line goes to another file.
func (m *projectMaker) move(tree files) files {
	edited, from, to := maps.Clone(tree), m.pick(m.sources...), m.pick(slices.Concat(m.headers, m.sources)...)
	first, rest, _ := strings.Cut(tree[from], "\n")
	switch {
	case tree[from] == "" || tree[to] == "" || strings.ContainsAny(tree[from], onlyBefore+onlyAfter):
	case from == to || m.oneIn(2):
		delete(edited, from)
		edited[onlyBefore+from], edited[onlyAfter+path.Join(path.Dir(from), "moved"+path.Ext(from))] = tree[from], tree[from]
	default:
		edited[from], edited[to] = onlyBefore+first+"\n"+rest, tree[to]+onlyAfter+"  "+first+"\n"
	}
	return edited
}

// reversed returns an edited project with its two sides swapped.
func reversed(edited files) files {
	swap, other := strings.NewReplacer(onlyBefore, onlyAfter, onlyAfter, onlyBefore), files{}
	for name, text := range edited {
		other[swap.Replace(name)] = swap.Replace(text)
	}
	return other
}
