kind: ticket
about: A ticket that gives only the symptom, whose cause is in how a job is removed.
repository:
  files: ../repositories/relay.yaml
ticket: |
  Customers say that jobs of the same priority do not start in the order in which they were submitted, and that an old job can
  wait behind newer ones. Within a priority it should be first come, first served.
hidden:
  commands:
    - go test -vet=off -v ./...
  passing: 3
  files:
    acceptance_test.go: |
      package relay

      import "testing"

      func drainForOrder(q *Queue) (names string) {
      	for job, ok := q.Pop(); ok; job, ok = q.Pop() {
      		names += job.Name
      	}
      	return names
      }

      func TestOnePriorityKeepsItsOrder(t *testing.T) {
      	var q Queue
      	for _, name := range "abcde" {
      		q.Push(Job{Name: string(name)})
      	}
      	if got := drainForOrder(&q); got != "abcde" {
      		t.Fatalf("got %s", got)
      	}
      }

      func TestMixedPrioritiesKeepTheirOrder(t *testing.T) {
      	var q Queue
      	for i, name := range "adbecf" {
      		q.Push(Job{Name: string(name), Priority: -(i % 2)})
      	}
      	if got := drainForOrder(&q); got != "abcdef" {
      		t.Fatalf("got %s", got)
      	}
      }
solution:
  queue.go: |
    package relay

    import "sync"

    // Queue holds the jobs that wait for a runner.
    type Queue struct {
    	mu   sync.Mutex
    	jobs []Job
    }

    // Push adds a job.
    func (q *Queue) Push(job Job) {
    	q.mu.Lock()
    	defer q.mu.Unlock()
    	q.jobs = append(q.jobs, job)
    }

    // Pop takes the job with the highest priority.
    func (q *Queue) Pop() (Job, bool) {
    	q.mu.Lock()
    	defer q.mu.Unlock()
    	if len(q.jobs) == 0 {
    		return Job{}, false
    	}
    	best := 0
    	for i, job := range q.jobs {
    		if job.Priority > q.jobs[best].Priority {
    			best = i
    		}
    	}
    	job := q.jobs[best]
    	q.jobs = append(q.jobs[:best], q.jobs[best+1:]...)
    	return job, true
    }
