package react

import "testing"

func TestWhatCountsAsAClaimOfWork(t *testing.T) {
	for answer, want := range map[string]bool{
		"I have created the file.":             true,
		"The tests pass.":                      true,
		"All tests are passing.":               true,
		"The tests did not pass.":              true,
		"파일을 삭제했습니다.":                          true,
		"테스트를 통과했습니다.":                         true,
		"When tests fail, make stops.":         false,
		"A symbolic link names another file.":  false,
		"pwd는 현재 폴더를 보여 줍니다.":                  false,
		"You can run the tests with make test": false,
	} {
		if claim.MatchString(answer) != want {
			t.Errorf("%q is a claim: %v", answer, !want)
		}
	}
}
