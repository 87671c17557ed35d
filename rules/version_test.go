package rules_test

import (
	"testing"

	"github.com/hipshift/hipshift/rules"
)

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]rules.Version{"7": 70000, "6.4": 60400, "6.4.2": 60402, "7.10": 71000, "10.0": 100000} {
		got, err := rules.ParseVersion(text)
		if again, _ := rules.ParseVersion(got.String()); got != want || again != want || err != nil {
			t.Errorf("%q gives %d (%v), which prints as %s; want %d", text, got, err, got, want)
		}
	}
	for _, text := range []string{"", "6.", ".4", "6,4", "v6.4", "6.4.2.1", "6.100", "-6", "60400", "6.x"} {
		if got, err := rules.ParseVersion(text); err == nil {
			t.Errorf("%q is taken for %d", text, got)
		}
	}
}

func TestRangeBounds(t *testing.T) {
	set := withRuleFile(t, "[releases]\n\"91.1\" = {}\n\"91.2\" = {}\n\"91.2.3\" = {}\n\"91.10\" = {}\n\"92.0\" = {}\n")
	for text, want := range map[string][2]string{
		"91": {"91.1", "91.10"}, "91.2": {"91.2", "91.2.3"}, "==91.2.3": {"91.2.3", "91.2.3"},
		">=91.2": {"91.2", "92.0"}, ">91.2": {"91.10", "92.0"}, ">= 91 , < 91.2": {"91.1", "91.1"},
		">=91,<=91.2": {"91.1", "91.2.3"}, "<92,<93,>=91.2,>=91.1": {"91.2", "91.10"},
	} {
		r, err := rules.ParseRange(text)
		if err != nil {
			t.Fatal(err)
		}
		releases, err := set.ReleasesIn(r)
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{releases[0].Version.String(), releases[len(releases)-1].Version.String()}; got != want {
			t.Errorf("%q spans %v, want %v", text, got, want)
		}
	}
}

func TestBadRanges(t *testing.T) {
	for _, text := range []string{"", ">=", "=>6.2", "~6.2", ">=6.2 <8", ">=6.2,", "6.2-7", "!=6.3"} {
		if _, err := rules.ParseRange(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
	for _, text := range []string{"<0", ">=7,<7", "6.2,6.4", "99"} {
		r, err := rules.ParseRange(text)
		if releases, empty := rules.New().ReleasesIn(r); err != nil || empty == nil {
			t.Errorf("%q (%v) holds %v, want no release", text, err, releases)
		}
	}
}
