package amber

import (
	"slices"
	"strings"
	"testing"
)

const sample = `#!amber
SHADER compute a GLSL
one
  END # of a
SHADER compute b HLSL TARGET_ENV spv1.3 FILE b.hlsl
BUFFER data DATA_TYPE uint32 DATA
1 2
END
PIPELINE compute p
  ATTACH a ENTRY_POINT start SPECIALIZE 1 AS float 1.0 \
    SPECIALIZE 2 AS int32 -1
END
DERIVE_PIPELINE q FROM p
  ATTACH b
END
REPEAT 3
RUN TIMED_EXECUTION p 1 2 3 # comment
END
RUN q 4 5 6`

func TestParse(t *testing.T) {
	s, err := Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	if a, b := s.Shaders[0], s.Shaders[1]; a.Text != (Text{3, "one"}) || b.File != "b.hlsl" {
		t.Errorf("shaders %+v and %+v", a, b)
	}
	p, q := s.Pipelines[0], s.Pipelines[1]
	if a := p.Attached[0]; a.Entry != "start" || !slices.Equal(a.Constants, []Constant{{1, 0x3f800000}, {2, 0xffffffff}}) {
		t.Errorf("attached %+v", a)
	}
	if p.Runs[0] != [3]int{1, 2, 3} || q.Runs[0] != [3]int{4, 5, 6} || len(q.Attached) != 1 || q.Attached[0].Shader.Name != "b" {
		t.Errorf("pipelines %+v and %+v", p, q)
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "no SHADER",
		"\nSHADER compute a GLSL\ntext":   "line 2: this block has no END",
		"SHADER compute":                  "line 1: this SHADER command is incomplete",
		"PIPELINE compute p\nATTACH x":    `line 2: there is no shader "x"`,
		"PIPELINE compute p\nRUN p 1 1":   "line 2: write RUN",
		"PIPELINE compute p\nRUN p 1 1 z": `"z" is not a number`,
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		script, err := Parse(text)
		if err != nil {
			return
		}
		lines := strings.Split(text, "\n")
		for _, s := range script.Shaders {
			if s.Line > 0 && !strings.HasPrefix(strings.Join(lines[s.Line-1:], "\n"), s.Body) {
				t.Errorf("shader %q is not at line %d", s.Name, s.Line)
			}
		}
	})
}
