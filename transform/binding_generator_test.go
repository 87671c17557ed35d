package transform_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// piece is a part of a generated file: some text, or a form with its holes filled. A piece may stand in several places.
type piece struct {
	text  string
	parts []*piece
	form  string // of the grammar, if it was made from one
	// fallback is the text that can take its place; nil if there is none.
	fallback *string
	variants variants // those that read it
	space    space    // of a launch
}

func (p *piece) replaceWithFallback() { *p = piece{text: *p.fallback} }

// variants is a set of the values of the macro VARIANT, which is 0 or 1.
type variants uint8

const bothVariants variants = 3

func onlyVariant(value int) variants { return 1 << value }

// space is what the generator knows of where some code runs.
type space int

const (
	noSpace   space = iota // no launch is put there
	maybeHost              // a host function, one for both sides, or one with an unknown macro for its qualifiers
	onlyDevice
)

// surroundings is what a hole inherits from the forms around it, and from the holes before it in its own form.
type surroundings struct {
	scope      []string // a part that starts with "{" cannot be named
	class      string   // the name for constructors
	rule       string   // the innermost
	depth      int
	space      space
	variants   variants
	inTemplate bool
}

// entity is something that the program has declared, for later code to name.
type entity struct {
	path       []string
	isTemplate bool
}

type generator struct {
	random *rand.Rand
	names  map[nameKind][]string // the toolkit's names that this program has
	serial int
	files  map[string]*piece

	classes, namespaces []entity
	members             map[nameKind][]entity // that have a name of the toolkit's
	undefined           []entity              // methods
}

// generateProgram returns the files of a program. Odd seeds have headers.
func generateProgram(seed uint64) map[string]*piece {
	g := &generator{random: rand.New(rand.NewPCG(seed, 1)), names: map[nameKind][]string{}, files: map[string]*piece{}, members: map[nameKind][]entity{}}
	for _, kind := range []nameKind{valueName, functionName, typeName} {
		g.names[kind] = []string{pickOne(g.random, toolkitNames[kind]...)}
	}
	g.names[valueName] = append(g.names[valueName], pickOne(g.random, toolkitNames[valueName]...))
	if seed%2 == 0 {
		g.file(mainFile, 24, 0)
	} else {
		g.file(mainFile, 10, 4)
	}
	return g.files
}

const mainFile = "main.cu"

// file makes a file. A header does not always include those that it depends on.
func (g *generator) file(name string, declarations, mostHeaders int) {
	file := &piece{}
	add := func(text string) { file.parts = append(file.parts, &piece{text: text}) }
	if name == mainFile {
		add("#include <cuda_runtime.h>\n")
	} else {
		add("#pragma once\n#include <cuda_runtime.h>\n")
	}
	for _, earlier := range slices.Sorted(maps.Keys(g.files)) {
		if g.random.IntN(3) > 0 {
			add(`#include "` + earlier + "\"\n")
		}
	}
	for range declarations {
		if mostHeaders > 0 && g.random.IntN(3) == 0 {
			mostHeaders--
			header := g.fresh("h") + ".cuh"
			g.file(header, 4, mostHeaders/2)
			add(`#include "` + header + "\"\n")
		}
		file.parts = append(file.parts, g.rule("Declaration", surroundings{variants: bothVariants}))
		add("\n")
	}
	g.files[name] = file
}

func (g *generator) fresh(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

// rule picks a form of a rule, and fills it in. The deeper it is, the likelier is the first form, which ends the nesting.
func (g *generator) rule(name string, around surroundings) *piece {
	const freeDepth, lastDepth = 9, 22
	rule := bindingGrammar[name]
	form := pickOne(g.random, rule.forms...)
	if g.random.IntN(lastDepth-freeDepth) < around.depth-freeDepth || around.variants != bothVariants && strings.Contains(form, "$If") {
		form = rule.forms[0]
	}
	around.rule, around.depth = name, around.depth+1
	made := g.fill(form, around)
	fallback := strings.ReplaceAll(rule.fallback, "@a", g.fresh("a"))
	made.form, made.fallback = name+": "+form, &fallback
	return made
}

// filling is the state of one form.
type filling struct {
	surroundings
	names map[string]string // for each @a
	again *piece            // the last declared name, base or imported name
}

var formPart = regexp.MustCompile(`\$(If|Else|Endif|Nowhere|[A-Za-z]+)|@[a-z]|[^$@]+`)

func (g *generator) fill(form string, around surroundings) *piece {
	made, state := &piece{}, &filling{surroundings: around, names: map[string]string{}}
	for _, part := range formPart.FindAllString(form, -1) {
		var next *piece
		switch _, isRule := bindingGrammar[part[1:]]; {
		case part[0] == '@':
			if state.names[part] == "" {
				state.names[part] = g.fresh(part[1:])
			}
			next = &piece{text: state.names[part]}
		case part[0] != '$':
			next = &piece{text: part}
		case isRule:
			next = g.rule(part[1:], state.surroundings)
		default:
			next = g.special(part[1:], state)
		}
		made.parts = append(made.parts, &piece{parts: []*piece{next}, variants: state.variants})
	}
	return made
}

// special fills the holes that depend on the rest of the program, or change the surroundings of the rest of their form.
func (g *generator) special(hole string, f *filling) *piece {
	if made := g.nameHole(hole, f); made != nil {
		return made
	}
	if made := g.scopeHole(hole, f); made != nil {
		return made
	}
	if made := g.spaceHole(hole, f); made != nil {
		return made
	}
	switch hole {
	case "Again":
		return f.again
	case "Number":
		return &piece{text: g.fresh("")}
	case "If":
		f.variants = onlyVariant(1)
		return &piece{text: "\n#if VARIANT\n"}
	case "Else":
		f.variants = onlyVariant(0)
		return &piece{text: "\n#else\n"}
	case "Endif":
		f.variants = bothVariants
		return &piece{text: "\n#endif\n"}
	}
	panic("the grammar has no $" + hole)
}

func (g *generator) nameHole(hole string, f *filling) *piece {
	kinds := map[string]nameKind{
		"v": valueName, "V": valueName, "OwnValue": valueName, "f": functionName, "F": functionName, "OwnFunction": functionName,
		"t": typeName, "T": typeName, "OwnType": typeName, "ImportedType": typeName,
	}
	switch kind := kinds[hole]; hole {
	case "v", "f", "t":
		f.again = g.declare(kind, f.surroundings)
		return f.again
	case "V", "F", "T":
		return &piece{text: pickOne(g.random, g.names[kind]...)}
	case "Enumerator":
		return &piece{text: "cudaSuccess"}
	case "Dead":
		return &piece{parts: []*piece{{text: pickOne(g.random, g.names[valueName]...)}}, variants: noVariant}
	case "OwnValue", "OwnFunction", "OwnType":
		return g.qualifiedName(kind, f.scope)
	case "Imported", "ImportedType":
		if hole == "Imported" && !f.inTemplate { // there, clang puts off the call of an imported function
			kind = nameKind(g.random.IntN(2))
		}
		f.again = g.importedName(kind, f.scope)
		return f.again
	}
	return nil
}

// noVariant marks what no build reads. It is not 0, which is for a piece that is read wherever its holder is.
const noVariant variants = 4

// declare returns the name for a declaration. A global one would not shadow the toolkit's, but overload it or clash with it.
func (g *generator) declare(kind nameKind, around surroundings) *piece {
	own := g.fresh("own")
	isGlobal := len(around.scope) == 0 && (around.rule == "Global" || around.rule == "Shared" || around.rule == "Function" && kind == functionName)
	if isGlobal || g.random.IntN(5) < 2 {
		return &piece{text: own}
	}
	if kind != typeName && g.random.IntN(25) == 0 {
		kind = valueName + functionName - kind // as a variable that is called cudaFree
	}
	name := pickOne(g.random, g.names[kind]...)
	g.addMember(kind, around.scope, name)
	return &piece{text: name, fallback: &own}
}

func (g *generator) addMember(kind nameKind, scope []string, name string) {
	if len(scope) > 0 && !isUnnamed(scope[len(scope)-1]) {
		g.members[kind] = append(g.members[kind], entity{path: within(scope, name)})
	}
}

// qualifiedName names a member through its own scope, or through another, which may inherit or import it.
func (g *generator) qualifiedName(kind nameKind, scope []string) *piece {
	member, ok := g.pick(g.members[kind], scope)
	if !ok {
		return &piece{text: "::" + pickOne(g.random, g.names[kind]...)}
	}
	last := len(member.path) - 1
	owner := entity{path: member.path[:last]}
	if other, ok := g.pick(slices.Concat(g.classes, g.namespaces), scope); ok && g.random.IntN(4) == 0 {
		owner = other
	}
	return &piece{text: g.spell(owner, surroundings{scope: scope}) + "::" + member.path[last]}
}

// importedName is for a using-declaration. That of the built-in warpSize is left out: a helper cannot take its place.
func (g *generator) importedName(kind nameKind, scope []string) *piece {
	name := pickOne(g.random, g.names[kind]...)
	if name == "warpSize" {
		name = "cudaSuccess"
	}
	imported := g.qualifiedName(kind, scope)
	if g.random.IntN(2) == 0 || imported.text == "::warpSize" {
		imported.text = "::" + name
	}
	g.addMember(kind, scope, imported.text[strings.LastIndex(imported.text, ":")+1:])
	return imported
}

func (g *generator) scopeHole(hole string, f *filling) *piece {
	switch hole {
	case "Enter":
		f.scope = within(f.scope, g.fresh("{"))
	case "Unnamed":
		f.scope, f.class, f.space = within(f.scope, g.fresh("{")), "", noSpace
	case "Dependent":
		f.inTemplate = true
	case "NewClass", "NewTemplate":
		f.class, f.names["template"] = g.newName(g.classes, f.scope, "A", "B", "C", "Base"), hole
		return &piece{text: f.class}
	case "Inside":
		f.scope, f.space = within(f.scope, f.class), noSpace
		g.classes = append(g.classes, entity{f.scope, f.names["template"] == "NewTemplate"})
	case "Named": // clang drops a class template without a word if its name is ambiguous, and this makes that an error
		return &piece{text: fmt.Sprintf(" using %s = %s<Plain> *;", g.fresh("a"), f.class)}
	case "Self":
		return &piece{text: f.class}
	case "Base":
		f.again = g.class(f.surroundings)
		return f.again
	case "NewClassAlias", "AliasedClass":
		class, alias := g.class(f.surroundings), &piece{text: g.newName(g.classes, f.scope, "A", "B", "C", "Base")}
		g.classes = append(g.classes, entity{path: within(f.scope, alias.text)})
		if hole == "AliasedClass" {
			f.again = alias
			return class
		}
		f.again = class
		return alias
	case "NewNamespace":
		name := pickOne(g.random, "n", "m", "detail")
		f.scope = within(f.scope, name)
		g.namespaces = append(g.namespaces, entity{path: f.scope})
		return &piece{text: name}
	case "Namespace":
		return g.namespace(f.surroundings)
	case "NewNamespaceAlias":
		alias := g.newName(g.namespaces, f.scope, "p", "q")
		f.again, g.namespaces = g.namespace(f.surroundings), append(g.namespaces, entity{path: within(f.scope, alias)})
		return &piece{text: alias}
	case "Later":
		method := entity{path: within(f.scope, g.fresh("m"))}
		if !f.inTemplate {
			g.undefined = append(g.undefined, method)
		}
		return &piece{text: "int " + method.path[len(f.scope)] + "(int, long);"}
	case "Definition":
		return g.definition(f.surroundings)
	default:
		return nil
	}
	return &piece{}
}

// newName picks from few names, so that different scopes have the same ones.
func (g *generator) newName(declared []entity, scope []string, choices ...string) string {
	name := pickOne(g.random, choices...)
	taken := slices.ContainsFunc(declared, func(e entity) bool { return slices.Equal(e.path, within(scope, name)) })
	if taken || len(scope) > 0 && scope[len(scope)-1] == name {
		return g.fresh(name)
	}
	return name
}

func (g *generator) class(around surroundings) *piece {
	complete := slices.DeleteFunc(slices.Clone(g.classes), func(class entity) bool { return commonLength(class.path, around.scope) == len(class.path) })
	if class, ok := g.pick(complete, around.scope); ok {
		return &piece{text: g.spell(class, around)}
	}
	return &piece{text: "Pair"}
}

func (g *generator) namespace(around surroundings) *piece {
	if namespace, ok := g.pick(g.namespaces, around.scope); ok {
		return &piece{text: g.spell(namespace, around)}
	}
	return &piece{text: "lib"}
}

// definition defines a method that a class in this namespace has declared.
func (g *generator) definition(around surroundings) *piece {
	for n, method := range g.undefined {
		if commonLength(method.path, around.scope) == len(around.scope) && !slices.ContainsFunc(method.path, isUnnamed) {
			g.undefined = slices.Delete(g.undefined, n, n+1)
			name := strings.Join(method.path[len(around.scope):], "::")
			around.scope = method.path[:len(method.path)-1]
			return g.fill("$Space int "+name+"(int $v, long @a = $Quiet) $Body", around)
		}
	}
	return g.rule("Function", around)
}

// pick chooses among the entities that a scope can name, and prefers the latest.
func (g *generator) pick(entities []entity, scope []string) (entity, bool) {
	for _, e := range slices.Backward(entities) {
		if !slices.ContainsFunc(e.path[commonLength(e.path, scope):], isUnnamed) && g.random.IntN(3) == 0 {
			return e, true
		}
	}
	return entity{}, false
}

// spell names an entity from a scope: in full, by what is needed, or by less, which a using may allow or another entity may answer to.
func (g *generator) spell(e entity, around surroundings) string {
	last := len(e.path) - 1
	name := strings.Join(e.path[min(commonLength(e.path, around.scope), last):], "::")
	switch choice := g.random.IntN(6); {
	case choice == 0 && !slices.ContainsFunc(e.path, isUnnamed):
		name = "::" + strings.Join(e.path, "::")
	case choice == 1:
		name = e.path[last]
	}
	if e.isTemplate && around.inTemplate {
		return name + pickOne(g.random, "<int>", "<X>", "<X *>")
	} else if e.isTemplate {
		argument := entity{path: []string{"Plain"}}
		if class, ok := g.pick(g.classes, around.scope); ok && !class.isTemplate {
			argument = class
		}
		return name + "<" + g.spell(argument, around) + ">"
	}
	return name
}

func (g *generator) spaceHole(hole string, f *filling) *piece {
	switch hole {
	case "Space":
		qualifiers := pickOne(g.random, "", "__host__", "__device__", "__device__", "__host__ __device__", "HOST_DEVICE", "my_inline", "API __device__")
		if qualifiers == "" && slices.ContainsFunc(f.scope, isUnnamed) {
			f.space = noSpace // compilers differ on a local class in device code
		} else if f.space = maybeHost; strings.HasSuffix(qualifiers, "__device__") && !strings.HasPrefix(qualifiers, "__host__") {
			f.space = onlyDevice
		}
		return &piece{text: qualifiers}
	case "Kernel":
		f.space = onlyDevice
		return &piece{text: "__global__"}
	case "LambdaSpace":
		qualifiers := pickOne(g.random, "", "", "__device__", "__host__ __device__")
		if qualifiers == "__device__" {
			f.space = onlyDevice
		} else if qualifiers != "" {
			f.space = maybeHost
		}
		return &piece{text: qualifiers}
	case "Nowhere":
		f.space = noSpace
		return &piece{}
	case "Launch":
		if f.space == noSpace {
			return &piece{text: "take(0, 0)"}
		}
		return &piece{parts: []*piece{{text: "kernel"}, {text: "<<<", space: f.space}, g.fill("1, $V>>>($V)", f.surroundings)}}
	}
	return nil
}

func within(scope []string, name string) []string { return append(slices.Clip(scope), name) }

func isUnnamed(part string) bool { return strings.HasPrefix(part, "{") }

func commonLength(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
