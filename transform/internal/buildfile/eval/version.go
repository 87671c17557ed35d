package eval

import (
	"strconv"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// versionTest compares the ROCm release with a number.
type versionTest struct {
	operator   Operator
	first, end rules.Version // the releases that the number covers, without end: 6.4 is all of 6.4.x
	ofHIP      bool          // it tests HIP's version, which differs from ROCm's from ROCm 10 on
	ofMajor    bool          // it tests only the major number
	ofMinor    bool          // it tests only the minor number
}

const (
	minorStep rules.Version = 100
	majorStep rules.Version = 10000
)

// versionTestOf returns nil unless c compares the release with a number in a form that is understood.
func versionTestOf(c *Condition) *versionTest {
	if c.Operator < Equal || !c.Right.Literal {
		return nil
	}
	subject := NameOf(c.Left.Text)
	number, tagged := strings.CutPrefix(bareValue(c), "rocm")
	if !tagged && !subject.IsROCmVersion() {
		return nil
	}
	number = strings.Trim(strings.NewReplacer(`\`, "", `"`, "", ", ", ".", ",", ".").Replace(number), "-.()")
	test := &versionTest{
		operator: c.Operator, ofHIP: subject.has("hip"),
		ofMajor: subject.has("major") || strings.Contains(c.Left.Text, "[0]") && !strings.Contains(number, "."),
		ofMinor: subject.has("minor") || strings.Contains(c.Left.Text, "[1]"),
	}
	if packed, err := strconv.Atoi(number); err == nil && len(number) > 2 {
		test.first, test.end = unpackVersion(packed)
	} else if test.first, err = rules.ParseVersion(number); err == nil {
		test.end = test.first + []rules.Version{majorStep, minorStep, 1}[strings.Count(number, ".")]
	}
	if test.end == 0 || test.first < 2*majorStep && !test.ofMinor {
		return nil
	}
	return test
}

// unpackVersion reads 6.4.2 from 604, from ROCM_VERSION's 60402, or from HIP_VERSION's 60400000.
func unpackVersion(packed int) (first, end rules.Version) {
	switch digits := len(strconv.Itoa(packed)); {
	case digits <= 4:
		first = rules.Version(packed) * minorStep
		return first, first + minorStep
	case digits <= 6:
		return rules.Version(packed), rules.Version(packed) + 1
	case digits == 8:
		first = rules.Version(packed/100000) * minorStep
		return first, first + minorStep
	}
	return 0, 0
}

func (t *versionTest) on(release rules.Release) Truth {
	v := release.Version
	if t.ofHIP {
		v = release.HIP
	}
	if t.ofMinor {
		_, minor, _ := v.Parts()
		v = rules.Version(minor) * majorStep // a lone number was parsed as a major version
	}
	above := truthOf(v >= t.end)
	if t.first < v && v < t.end && !t.ofMajor {
		above = Doubtful // whether 6.4.1 is above 6.4 depends on whether the variable has the patch number
	}
	switch t.operator {
	case Less:
		return truthOf(v < t.first)
	case GreaterOrEqual:
		return truthOf(v >= t.first)
	case Greater:
		return above
	case LessOrEqual:
		return above.not()
	}
	return truthOf(t.first <= v && v < t.end)
}
