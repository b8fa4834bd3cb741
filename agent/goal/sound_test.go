package goal

import (
	"strings"
	"testing"
)

func TestBorrowedWordsSoundLikeTheirEnglish(t *testing.T) {
	for pair := range strings.FieldsSeq("덤프가=dump 기프트=gift 카드=card 카프카=kafka 플래그를=flag 폰트=font 라이선스=license 쿠폰=coupon 레디스=redis 티켓=ticket 세션=session " +
		"토큰=token 프록시=proxy 그럴=!goal 나머지=!merge 사람=!slug 가=!go") {
		korean, english, _ := strings.Cut(pair, "=")
		english, unlike := strings.CutPrefix(english, "!")
		if SoundsLike(korean, Stem(english)) == unlike {
			t.Errorf("%s and %s: %v", korean, english, unlike)
		}
	}
}
