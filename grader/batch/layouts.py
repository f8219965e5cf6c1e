from grader.platforms.uploads import Person as Person
