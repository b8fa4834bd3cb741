package goal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// glossary gives the English of the Korean that people use about files, code and git, so that
// cues are written once, and a Korean goal finds English names in files. Korean is matched
// inside words, since particles and endings follow without a space.
const glossary = `
몇 개,몇개,개수,갯수,몇 건,몇 번,몇번,몇 명,몇 가지,건수,횟수,몇=how many; 몇 줄,줄 수,라인 수=how many lines; 몇 시=when time; 몇 번째=which; 임포트=import; 브라우저=browser; 몇 번 포트,몇번 포트=which port; 세어,세 줘,세줘,세고=count
합계,총합,합산,합을,합이,합은,다 더,총=total sum; 평균=average; 중앙값=median; 얼마=how much; 최대,최댓값,최고=max highest; 최소,최솟값,최저=min lowest
가장 큰,제일 큰=largest; 가장 작은,제일 작은=smallest; 가장 많,제일 많=most; 가장 적,제일 적=fewest; 가장 높,제일 높,가장 비싼,제일 비싼=highest; 가장 낮,제일 낮,가장 싼,제일 싼=lowest
가장 긴,제일 긴=longest; 가장 느린,제일 느린=slowest; 가장 오래된,제일 오래된=oldest; 자주=most often; 가장,제일=most; 최근,최신=latest; 마지막,방금,직전=last; 처음,첫,최초=first
이상=at least; 이하=at most; 넘는,넘은,초과,보다 큰,보다 많,보다 높=over; 미만,보다 작,보다 적,보다 낮=under; 지난,오래된=older; 별로,별,마다=per each; 서로 다른,종류,고유=different; 중복=duplicate
빈,비어=empty; 용량,크기=size; 모두,모든,전부,전체,싹=all; 어디=where; 누가,누구=who; 언제=when; 왜,원인,이유=why; 어떤,어느,무슨=which; 목록,리스트=list; 보여=show; 찾아,찾고,검색=find; 차이,비교,달라=difference
파일=file; 폴더,디렉터리,디렉토리=folder; 줄을,줄만,줄이 ,줄은,줄들,줄 ,라인,행 ,행을,행이,행만=line; 단어=word; 열 ,컬럼,칼럼=column; 확장자=extension; 이름=name; 내용=content; 끝에,맨 아래=end; 맨 위,맨 앞=top; 앞에=prefix; 공백,띄어쓰기=spaces; 소문자=lowercase
이미지,사진,그림=images; 문서=docs; 임시=temporary; 캐시=cache; 백업=backup; 로그=log; 로그인=login; 설정=config setting; 스크립트=script; 소스=source; 코드=code; 함수=function; 변수=variable; 클래스=class; 주석=comment; 파이썬=python
지워,지우,지운,삭제,제거,없애=delete; 정리=clean; 옮겨,옮기,옮긴,이동=move; 모아,모으=collect; 복사=copy; 만들,만든,생성=create; 새 ,새로=new; 추가,넣어,넣고,붙여,붙이=add; 저장,적어,써 줘,써줘,기록해=save write; 뽑아=pull
바꿔,바꾸,바꾼,수정=change; 변경=change; 오늘=today; 바뀌었,수정된,변경된=changed; 변경 사항,변경사항,수정 사항,수정사항,수정한,바뀐,작업 중,작업하던,작업한,고친=changes; 올려,올리,늘려,늘리=raise; 내려,줄여=lower; 켜,활성화=enable; 꺼,끄고=disable stop; 비활성화=disable; 비활성=inactive; 재시작=restart; 이후=since; 출력=print
압축을 풀,압축 풀,압축 해제,압축을 해제,풀어,풀고=unpack; 압축,묶어,묶고=pack archive; 정렬=sort; 합쳐,합치=merge combine; 변환=convert; 실행 권한,실행할 수 있,실행 가능=executable; 권한=permission
깃=git; 저장소=repository; 커밋=commit; 커밋 안,커밋하지 않,커밋되지 않=uncommitted; 브랜치=branch; 태그=tag; 병합,머지=merge; 전환,체크아웃=switch; 돌아가=go back; 메시지,메세지=message; 작성자=author; 이력,히스토리=history; 스테이징,스테이지=stage
스태시,치워,보관,임시 저장,임시로 저장,넣어 둔,넣어둔=stash aside; 되돌,취소=undo; 원래대로,버려,버리=discard; 복구,복원,되살,살려,꺼내=restore back; 무시=ignore; 추적=track; 남겨,남기,유지,그대로=keep; 푸시=push; 원격=remote
테스트=test; 빌드=build; 컴파일=compile; 실패,깨져,깨졌,깨지=fail; 통과=pass; 버그=bug; 에러,오류=error; 경고=warning; 고쳐,고치=fix; 실행,돌려,돌리=run; 띄워,띄우,시작=start; 종료,중지,멈춰,죽여=stop; 백그라운드=background
떠 있,돌고 있,실행 중,쓰고 있,사용 중=running listening; 서버=server; 포트=port; 프로세스=process; 요청=request; 응답=response; 상태=status; 주소=address; 아이피=ip; 경로=path; 접속=request connection; 호스트=host; 버전=version; 타임아웃,제한 시간,시간 제한=timeout; 재시도=retry retries; 디버그=debug; 레벨,수준=level
데이터베이스,디비=database db; 사용자,유저=user; 비밀번호=password; 워커=workers; 연결=connection; 언어=language; 테마=theme; 의존성,패키지=dependency package; 라이선스=license; 운영,프로덕션=production prod; 개발=development dev
금액=amount; 가격,단가=price; 수량=quantity qty; 매출,판매=sales revenue; 주문=order; 고객=customer; 상품,제품,품목=product item; 지역=region; 도시=city; 부서=department; 직원=employee; 급여,연봉,월급=salary; 점수,성적=score; 학생=student
나이=age; 날짜=date; 시간=time; 재고=stock inventory; 분류,카테고리=category; 지출,비용=expense cost; 이메일,메일=email; 결제=payment; 보고서=report; 메모=notes; 할 일=todo; 제목=title; 섹션,문단=section; 기능=feature; 메서드,메소드=method; 예시,예제=example; 샘플=sample; 템플릿=template; 반환,리턴=return; 링크=link; 다시 시작,다시 띄=restart`

var (
	// particle is what is left of a word once its known part is in English.
	particle = regexp.MustCompile(`^(?:\p{Hangul}|으로|에서|들[을이은]|해줘|하고|해서|에게|부터|까지)$`)
	renaming = regexp.MustCompile(`(?:이름|함수명|변수명|파일명)[을은도]? .*(?:바[꿔꾸]|변경)|[A-Za-z]\w* ?(?:->|=>|→) ?[A-Za-z]|\b(?:[Cc]all|[Nn]ame) it [\w"']`)
)

// english puts the English of each known Korean word in its place. The longest match wins.
func english(text string) string { return translator().Replace(text + " ") }

var translator = sync.OnceValue(func() *strings.Replacer {
	var pairs [][2]string
	for entry := range strings.FieldsFuncSeq(glossary, func(r rune) bool { return r == ';' || r == '\n' }) {
		korean, meaning, _ := strings.Cut(strings.TrimLeft(entry, " "), "=")
		for word := range strings.SplitSeq(korean, ",") {
			pairs = append(pairs, [2]string{word, " " + meaning + " "})
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	var flat []string
	for _, pair := range pairs {
		flat = append(flat, pair[:]...)
	}
	return strings.NewReplacer(flat...)
})

// Korean reports whether the step is written in Korean.
func (s Step) Korean() bool {
	return strings.ContainsFunc(blankQuotes(token.ReplaceAllString(s.Text, "")), func(r rune) bool { return r >= '가' && r <= '힣' })
}
