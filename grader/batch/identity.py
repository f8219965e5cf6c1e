from grader.platforms.registry import directory_of

Directory = directory_of
