package words

import (
	"strings"
	"testing"
)

func TestANameBeginsWithEachStageOfItsComposing(t *testing.T) {
	for name, stages := range map[string]string{"복사": "ㅂ 보 복 볷 복사", "화면": "호 화 홤 화며", "Copy": "cO"} {
		for stage := range strings.FieldsSeq(stages) {
			if !strings.HasPrefix(Spell(name), Spell(stage)) {
				t.Errorf("%s does not begin with %s", name, stage)
			}
		}
	}
}
