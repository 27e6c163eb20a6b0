//! The reference algorithms on instances that can be worked by hand.

use approx::assert_abs_diff_eq;
use sbm_limits::Result;
use sbm_limits::model::{BlockModel, ContextualGraph, Evidence, Graph, Posterior, Prior};
use sbm_limits::number::Matrix;
use sbm_limits::reference::bp::BeliefPropagation;
use sbm_limits::reference::contextual::{BpFeatures, BpState, ExactPosterior, Instance};
use sbm_limits::reference::enumeration::enumerate;

fn model(inside: f64, between: f64) -> Result<BlockModel> {
    BlockModel::new(Prior::uniform(2)?, Matrix::from_rows([[inside, between], [between, inside]])?)
}

#[test]
fn a_message_that_is_set_is_normalised_and_passed_on() -> Result<()> {
    let (model, path) = (model(3.0, 1.0)?, Graph::new(3, vec![[0, 1], [1, 2]])?);
    let posterior = Posterior { non_edges: false, ..Posterior::new(&model) };
    let mut bp = BeliefPropagation::new(&path, posterior, &Matrix::from_fn(3, 2, |_, _| 7.0))?;
    bp.set_message(0, 1, &[6.0, 2.0])?;
    assert_eq!((bp.message(0, 1), bp.message(0, 2)), (Some(&[0.75, 0.25][..]), None));
    bp.update(&[1])?;
    assert_abs_diff_eq!(bp.message(1, 2).unwrap(), &[0.625, 0.375][..], epsilon = 1e-15);
    assert!(bp.set_message(0, 2, &[1.0, 1.0]).is_err() && bp.update(&[3]).is_err());
    Ok(())
}

#[test]
fn huge_affinities_do_not_overflow() -> Result<()> {
    let (model, path) = (model(3e90, 1e90)?, Graph::new(3, vec![[0, 1], [1, 2]])?);
    let posterior = Posterior { non_edges: false, ..Posterior::new(&model) };
    let mut bp = BeliefPropagation::new(&path, posterior, &Matrix::from_fn(3, 2, |_, _| 1.0))?;
    bp.update(&[1])?;
    assert_abs_diff_eq!(bp.marginals().row(1), &[0.5; 2][..], epsilon = 1e-13);
    Ok(())
}

#[test]
fn an_absent_edge_is_evidence() -> Result<()> {
    let mut evidence = Evidence::none(2, 2);
    evidence.reveal(0, 0)?;
    let exact = |model: &BlockModel| {
        let posterior = Posterior { evidence: Some(&evidence), ..Posterior::new(model) };
        enumerate(&Graph::new(2, Vec::new())?, posterior)
    };
    assert_abs_diff_eq!(exact(&model(1.5, 0.5)?)?.marginals[(1, 0)], 0.25, epsilon = 1e-15);
    assert!(exact(&model(2.5, 0.5)?).unwrap_err().to_string().ends_with("at most 1, got 1.25"));
    Ok(())
}

#[test]
fn a_revealed_label_is_certain_and_must_be_one_of_two() -> Result<()> {
    let model = ContextualGraph::new(3, 2, 1.0, 0.5, 1.0)?;
    let sample = sbm_limits::sample::contextual(&model, 1)?;
    let instance = Instance::new(&model, &sample.graph, &sample.features)?;
    let given = |revealed: &[_]| instance.clone().with_revealed(revealed);
    let posterior = ExactPosterior::new(&given(&[Some(1), None, Some(0)])?)?;
    assert_abs_diff_eq!(posterior.mean(|v| v[2] - v[0]), 2.0, epsilon = 1e-14);
    assert!(given(&[Some(2), None, None]).is_err() && given(&[None]).is_err());
    Ok(())
}

#[test]
fn a_feature_sends_a_node_the_marginal_that_it_would_have_without_that_node() -> Result<()> {
    let model = ContextualGraph::new(3, 2, 1.0, 0.5, 1.0)?;
    let sample = sbm_limits::sample::contextual(&model, 1)?;
    let mut instance = Instance::new(&model, &sample.graph, &sample.features)?;
    let labels = BpState::new(&instance, &[0.3, -0.8, 0.5]).labels;
    let with = BpFeatures::update(&instance, &labels);
    instance.b[1][2] = 0.0;
    let without = BpFeatures::update(&instance, &labels);
    assert_abs_diff_eq!(with.m_to_nodes[1][2], without.m[1], epsilon = 1e-14);
    assert_abs_diff_eq!(with.tau_to_nodes[1][2], without.tau[1], epsilon = 1e-14);
    Ok(())
}
