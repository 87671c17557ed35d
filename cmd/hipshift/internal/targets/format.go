package targets

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/format"
	"github.com/hipshift/hipshift/rules"
)

// form is a value of --format.
type form struct {
	name  string
	write writer
}

type writer func(io.Writer, []rules.Target) error

var forms = []form{
	{"table", writeTable},
	{"cmake", list(`set(GPU_TARGETS "`, ";", `" CACHE STRING "AMD GPU targets")`)},
	{"pytorch", list("", ";", "")},
	{"offload-arch", list("--offload-arch=", " --offload-arch=", "")},
	{"python", list(`["`, `", "`, `"]`)},
	{"json", writeJSON},
}

func formNames() string {
	var names []string
	for _, f := range forms {
		names = append(names, f.name)
	}
	return strings.Join(names, ", ")
}

func writerOf(name string) (writer, error) {
	n := slices.IndexFunc(forms, func(f form) bool { return f.name == name })
	if n < 0 {
		return nil, fmt.Errorf("--format: %q is not one of %s", name, formNames())
	}
	return forms[n].write, nil
}

func list(before, between, after string) writer {
	return func(out io.Writer, targets []rules.Target) error {
		var names []string
		for _, target := range targets {
			if !target.IsGeneric() {
				names = append(names, target.Name)
			}
		}
		if len(names) == 0 {
			// Given an empty list, a build would quietly choose targets of its own.
			return errors.New("no target fits; widen --rocm or --family")
		}
		_, err := fmt.Fprintln(out, before+strings.Join(names, between)+after)
		return err
	}
}

func writeTable(out io.Writer, targets []rules.Target) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tFAMILY\tLANES\tFEATURES\tCOMPILES\tSUPPORTED\tPRODUCTS")
	for _, t := range targets {
		cells := []string{t.Name, t.Family, lanes(t), features(t), compiles(t), supported(t), t.Products}
		for i := range cells {
			cells[i] = cmp.Or(cells[i], "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

func lanes(t rules.Target) string {
	if t.Wavefront == 0 {
		return "?"
	}
	return strconv.Itoa(t.Wavefront)
}

func features(t rules.Target) string {
	if t.FeaturesUnknown {
		return "?"
	}
	return strings.Join(t.Features, ",")
}

// compiles and supported write ranges as the key rocm of the configuration takes them.
func compiles(t rules.Target) string { return between(t.Since, ",<", t.Removed) }

func supported(t rules.Target) string { return between(t.SupportedSince, ",<=", t.SupportedLast) }

func between(first rules.Version, below string, bound rules.Version) string {
	switch {
	case first == 0:
		return ""
	case bound == 0:
		return ">=" + first.String()
	}
	return ">=" + first.String() + below + bound.String()
}

// jsonTarget has the keys of a rule file's target.
type jsonTarget struct {
	Name            string   `json:"name"`
	Family          string   `json:"family,omitempty"`
	Products        string   `json:"products,omitempty"`
	Wavefront       int      `json:"wavefront,omitempty"`
	Features        []string `json:"features"`
	FeaturesUnknown bool     `json:"features_unknown,omitempty"`
	Generic         string   `json:"generic,omitempty"`
	Since           string   `json:"since,omitempty"`
	SinceOrEarlier  bool     `json:"since_or_earlier,omitempty"`
	Removed         string   `json:"removed,omitempty"`
	SupportedSince  string   `json:"supported_since,omitempty"`
	SupportedLast   string   `json:"supported_last,omitempty"`
}

func writeJSON(out io.Writer, targets []rules.Target) error {
	stated := func(v rules.Version) string {
		if v == 0 {
			return ""
		}
		return v.String()
	}
	document := struct {
		Targets []jsonTarget `json:"targets"`
	}{[]jsonTarget{}}
	for _, t := range targets {
		document.Targets = append(document.Targets, jsonTarget{
			Name: t.Name, Family: t.Family, Products: t.Products, Wavefront: t.Wavefront,
			Features: append([]string{}, t.Features...), FeaturesUnknown: t.FeaturesUnknown, Generic: t.Generic,
			Since: stated(t.Since), SinceOrEarlier: t.SinceOrEarlier, Removed: stated(t.Removed),
			SupportedSince: stated(t.SupportedSince), SupportedLast: stated(t.SupportedLast),
		})
	}
	return format.WriteJSON(out, document)
}
