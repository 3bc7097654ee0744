"""Every exercise's test, one file for each lesson."""

from agentlab.course.exercise import Exercise
from agentlab.course.exercises import lesson00, lesson01

EXERCISES: dict[str, Exercise] = {
    exercise.id: exercise for lesson in (lesson00, lesson01) for exercise in lesson.EXERCISES
}
