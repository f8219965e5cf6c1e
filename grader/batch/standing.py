from grader.gradebook.settling import Verdict as Verdict
