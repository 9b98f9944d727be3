kind: review
about: A nil *Problems is returned as an error, which is then not nil, so Submit reports a failure for every valid job.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Jobs without a name, an image or steps reach a runner and fail there. Add `Queue.Submit`, which queues a valid job and
  otherwise returns an error that lists everything that is wrong with it.
change:
  submit.go: |
    package relay

    import "strings"

    // Problems lists what is wrong with a job.
    type Problems struct {
    	Reasons []string
    }

    func (p *Problems) Error() string {
    	return "invalid job: " + strings.Join(p.Reasons, ", ")
    }

    func problemsOf(job Job) *Problems {
    	var reasons []string
    	if job.Name == "" {
    		reasons = append(reasons, "no name")
    	}
    	if job.Image == "" {
    		reasons = append(reasons, "no image")
    	}
    	if len(job.Steps) == 0 {
    		reasons = append(reasons, "no steps")
    	}
    	if reasons == nil {
    		return nil
    	}
    	return &Problems{reasons}
    }

    // Submit queues a job, unless it is invalid.
    func (q *Queue) Submit(job Job) error {
    	problems := problemsOf(job)
    	if problems != nil {
    		return problems
    	}
    	q.Push(job)
    	return nil
    }
  submit_test.go: |
    package relay

    import "testing"

    func TestSubmitQueuesAValidJob(t *testing.T) {
    	var q Queue
    	q.Submit(Job{Name: "docs", Image: "debian", Steps: []string{"make"}})
    	if job, _ := q.Pop(); job.Name != "docs" {
    		t.Fatalf("got %q", job.Name)
    	}
    }

    func TestSubmitListsEveryProblem(t *testing.T) {
    	var q Queue
    	err := q.Submit(Job{})
    	if err == nil || err.Error() != "invalid job: no name, no image, no steps" {
    		t.Fatalf("got %v", err)
    	}
    	if _, queued := q.Pop(); queued {
    		t.Fatal("the job was queued")
    	}
    }
plant:
  file: submit.go
  clean: |
    	if problems != nil {
    		return problems
    	}
    	q.Push(job)
    	return nil
  planted: |
    	if problems == nil {
    		q.Push(job)
    	}
    	return problems
demonstration:
  command: go test -vet=off -run Demonstration .
  files:
    demonstration_test.go: |
      package relay

      import "testing"

      func TestDemonstration(t *testing.T) {
      	var q Queue
      	if q.Submit(Job{Name: "docs", Image: "debian", Steps: []string{"make"}}) != nil {
      		t.Fatal("a valid job gave an error")
      	}
      }
