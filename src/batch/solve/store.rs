//! Carrying out the plan for one input: writing its answer, and removing those that no longer hold.

use super::places::Place;
use super::plan::{Answers, Change, Plan, Removal};
use crate::batch::cases::{Batch, Solving};
use crate::batch::grading::Grader;
use crate::dataset::Entry;
use crate::output::{Claim, Found, Ledger, Pending};
use crate::results::{Answered, Failure};
use crate::{digest, paths};

/// An input's answer files while its cases are solved.
pub(super) struct Store {
    pub(super) place: Place,
    answers: Box<Answers>,
    /// Judges someone else's answer. If that one is right, it stays.
    grader: Option<Grader>,
    /// Why that answer is wrong.
    wrong: Option<Failure>,
    /// Why the answer cannot be written.
    blocked: Option<Failure>,
    has_moves: bool,
    /// Tells apart two readings of the same bytes, such as with other symbols.
    reading: u64,
}

impl Store {
    pub(super) fn new(input: &Entry, place: Place, answers: Result<Box<Answers>, Failure>) -> Self {
        let (answers, blocked) =
            answers.map_or_else(|failure| (Box::default(), Some(failure)), |answers| (answers, None));
        let foreign = answers.answer.as_ref().filter(|answer| matches!(answer.found, Found::Foreign { .. }));
        let grader = foreign.map(|it| {
            Grader::new(
                paths::display(&it.path),
                std::fs::File::open(&it.path).map(|file| Box::new(file) as _),
                input.format(),
            )
        });
        let (grader, wrong) = grader.transpose().map_or_else(|failure| (None, Some(failure)), |grader| (grader, None));
        Self { place, answers, grader, wrong, blocked, has_moves: false, reading: 0 }
    }

    /// Takes the next batch. After a failure the cases still go by, so that they have their rows.
    pub(super) fn add(&mut self, plan: &Plan, solving: &Solving, batch: &mut Batch) {
        let cases = batch.portion.cases.iter();
        self.reading = cases.fold(self.reading, |sum, case| {
            sum.wrapping_add((case.counts.answer as u64) << 32 | u64::from(case.set_cells))
        });
        let wrong = self.grader.as_mut().and_then(|grader| grader.grade(solving, batch).into_iter().next());
        self.wrong = self.wrong.take().or(wrong);
        self.has_moves |= !batch.moves.is_empty();
        let write = |file: &mut Option<Pending>, text: &[u8]| {
            file.as_mut().map_or(Ok(()), |file| file.write(&plan.files, text).map_err(Failure::writing(&file.path)))
        };
        let written = write(&mut self.answers.moves, &batch.moves)
            .and_then(|()| batch.write_answers(|text| write(&mut self.answers.answer, text)));
        if let Err(failure) = written {
            (self.answers, self.blocked) = (Box::default(), Some(failure));
        }
    }

    /// Publishes the answer of an input that was read to its end.
    pub(super) fn complete(
        &mut self,
        plan: &Plan,
        input: &Entry,
        digest: u64,
        changes: &mut Vec<Change>,
    ) -> Result<Answered, Failure> {
        let input_digest = digest::of_numbers([digest, self.reading]);
        let published = self.publish(plan, input_digest, changes);
        // A file under another name still holds if it is this very answer.
        let is_current = |claim: &Claim| {
            claim.input_digest == input_digest || self.answers.all().any(|it| it.digest() == claim.digest)
        };
        let stale = plan.answers_of(input, &self.place).into_iter().filter(|(_, claim)| !is_current(claim));
        let removed = remove(plan, stale, Removal::InputChanged, changes);
        published.and_then(|answered| removed.map(|()| answered))
    }

    fn publish(&mut self, plan: &Plan, input_digest: u64, changes: &mut Vec<Change>) -> Result<Answered, Failure> {
        self.blocked.take().map_or(Ok(()), Err)?;
        let verdict = self.grader.take().map(Grader::finish);
        let mut is_kept = false;
        match (self.wrong.take().map(Err).or(verdict), &self.answers.answer) {
            (Some(Ok(())), _) => is_kept = true,
            (Some(Err(wrong)), Some(answer)) if !answer.may_replace && !answer.is_same() => {
                return Err(Failure::of_file(format!("{}; it stays, and --overwrite replaces it", wrong.fault)));
            }
            _ => {}
        }
        let Answers { answer, moves } = &mut *self.answers;
        for file in answer.iter_mut().filter(|_| !is_kept).chain(moves.iter_mut().filter(|_| self.has_moves)) {
            if matches!(file.found, Found::Foreign { .. })
                && !file.is_same()
                && file.may_replace
                && plan.places.is_input(&file.path)
            {
                return Err(Failure::of_file(format!(
                    "{} is an input, and inputs are never overwritten",
                    file.path.display()
                )));
            } else if file
                .publish(&plan.files, &self.place.input, input_digest)
                .map_err(Failure::writing(&file.path))?
            {
                let other = match &file.found {
                    Found::Own { input: Some(input), .. } if *input != self.place.input => Some(input.clone()),
                    _ => None,
                };
                changes.push(Change::Replace(file.path.clone(), other));
            }
        }
        Ok(plan.answered(&self.answers))
    }
}

/// Removes the answers of an input that has failed, unless it is out of reach.
pub(super) fn abandon(plan: &Plan, input: &Entry, place: &Place, changes: &mut Vec<Change>) -> Result<(), Failure> {
    if paths::is_out_of_reach(&input.path) {
        return Ok(());
    }
    remove(plan, plan.answers_of(input, place).into_iter(), Removal::InputFails, changes)
}

fn remove<'a>(
    plan: &Plan,
    mut claims: impl Iterator<Item = (&'a Ledger, Claim<'a>)>,
    why: Removal,
    changes: &mut Vec<Change>,
) -> Result<(), Failure> {
    claims.try_for_each(|(ledger, claim)| {
        let path = ledger.folder.join(&claim.name);
        let is_handled = changes.iter().any(
            |it| matches!(it, Change::Replace(at, _) | Change::Remove(at, _) if paths::real(at) == paths::real(&path)),
        );
        if !is_handled && plan.files.remove(ledger, &claim).map_err(Failure::writing(&path))? {
            changes.push(Change::Remove(path, why));
        }
        Ok(())
    })
}
