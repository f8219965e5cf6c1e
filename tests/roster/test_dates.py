from datetime import timedelta

import pytest

from grader.support.dates import parse_duration, parse_time, parse_zone, say_duration
from grader.support.errors import UserError

NEW_YORK = parse_zone("america/new york")


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2027-03-01 17:00", "2027-03-01T17:00:00-05:00"),
        ("2027/3/1 5pm", "2027-03-01T17:00:00-05:00"),
        ("Monday, 1 March 2027, 5:00\u202fPM", "2027-03-01T17:00:00-05:00"),
        ("March 1st, 2027 at 5 pm EST", "2027-03-01T17:00:00-05:00"),
        ("15.07.2027 17:00", "2027-07-15T17:00:00-04:00"),
        ("7/15/27 17:00", "2027-07-15T17:00:00-04:00"),
        ("03/03/2027", "2027-03-03T00:00:00-05:00"),
        ("20270301", "2027-03-01T00:00:00-05:00"),
        ("2027-03-01T17:00:00Z", "2027-03-01T17:00:00+00:00"),
        ("2027-03-01 17:00 UTC+2", "2027-03-01T17:00:00+02:00"),
        ("2027-03-01 17:00:00.5 -08:00", "2027-03-01T17:00:00.500000-08:00"),
        ("2027-07-01 17:00 Europe/Paris", "2027-07-01T17:00:00+02:00"),
        ("2027-11-07 01:30 EDT", "2027-11-07T01:30:00-04:00"),
    ],
)
def test_dates_as_people_type_them(text, moment):
    assert parse_time(text, NEW_YORK).isoformat() == moment


@pytest.mark.parametrize("text", ["1 March 2027", "2027-03-01 23:59", "Mar 1, 2027 11:59 PM"])
def test_a_deadline_lasts_to_the_end_of_its_day(text):
    assert parse_time(text, NEW_YORK, deadline=True).isoformat() == "2027-03-01T23:59:59-05:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2027", "could mean 2 January 2027 or 1 February 2027"),
        ("01.02.2027 10:00 +0100", "could mean"),
        ("01/02/2027 10 am", "could mean"),
        ("25/3/27", "could mean 27 March 2025 or 25 March 2027"),
        ("March 1", "not a day, month and year"),
        ("March 2027", "not a day, month and year"),
        ("2027-02-30", "not a day, month and year"),
        ("2027-13-01", "not a day, month and year"),
        ("9" * 5000, "not a day, month and year"),
        ("Friday 1 March 2027", "is a Monday"),
        ("2027-03-14 02:30", "clocks change"),
        ("2027-11-07 01:30", "clocks change"),
        ("2027-03-01 17:00 PST", "PST is not the time in America/New_York"),
        ("2027-03-01 17:00 Europe/Pariss", "Did you mean `Europe/Paris`"),
    ],
)
def test_a_doubtful_date_is_refused_with_the_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_time(text, NEW_YORK)


def test_a_time_zone_is_never_assumed():
    with pytest.raises(UserError, match="no time zone"):
        parse_time("2027-03-01 17:00")
    with pytest.raises(UserError, match="not the name of a time zone"):
        parse_zone("EST")


def test_lengths_of_time():
    assert parse_duration("1h30m") == parse_duration("1,5 Hours") == timedelta(minutes=90)
    assert parse_duration("+2 days and 3 hours") == timedelta(hours=51)
    assert say_duration(timedelta(hours=51, minutes=5)) == "2 days 3 hours"
    assert say_duration(timedelta(days=1, seconds=5)) == "1 day"
    for text in ["15", "2 months", "-1 day", ""]:
        with pytest.raises(UserError, match="not a length of time"):
            parse_duration(text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("EST", ["America/New_York", "UTC-5)"]),
        ("pdt", ["America/Los_Angeles", "UTC-7)"]),
        ("CEST", ["Europe/Paris", "UTC+2)"]),
        ("CST", ["America/Chicago", "UTC-6)", "Asia/Shanghai", "UTC+8)"]),
        ("IST", ["Asia/Kolkata", "UTC+5:30)"]),
    ],
)
def test_an_abbreviation_gets_the_zones_that_have_its_offset(text, advice):
    with pytest.raises(UserError) as refusal:
        parse_zone(text)
    assert all(each in str(refusal.value) for each in advice)
