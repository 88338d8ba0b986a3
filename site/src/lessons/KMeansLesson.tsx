import { Exhibit } from "./Exhibit";

export function KMeansLesson() {
  return (
    <>
      <h1>How k-means finds clusters</h1>
      <p class="lede">
        Place <var>k</var> markers, called <dfn>centroids</dfn>. Give each point to the nearest one, then move
        each centroid to the middle of its points. Repeat until nothing changes. That is the whole method.
      </p>
      <Exhibit name="kmeans">
        Each shaded <dfn>Voronoi cell</dfn> is the region nearest to one centroid; dotted trails show its
        moves. <b>Drag a centroid</b> to start from there. <b>Click or paint</b> to add points; start on a
        point to erase.
      </Exhibit>

      <h2>What it is trying to do</h2>
      <p>
        We want <var>k</var> tight groups. To score a grouping, measure from each point <var>x</var> to its
        cluster’s centroid <var>c</var> (the thin lines above), square that distance, and add up over all the
        points. The total is called the <dfn>objective</dfn>:
      </p>
      <p class="formula">
        <var>E</var> = ∑ ‖<var>x</var> − <var>c</var>‖²
      </p>
      <p>
        The problem is to find the grouping with the smallest <var>E</var>. Trying them all is hopeless: 50
        points can be split into three groups in more than 10<sup>23</sup> ways. Nor is a quick, exact method
        known, because the problem is <dfn>NP-hard</dfn>. That holds even in a plane, if <var>k</var> can be
        large, and even for two clusters, if there can be many dimensions.
      </p>
      <p>
        So the two steps above, known as <dfn>Lloyd’s algorithm</dfn>, each solve half of it. With the
        centroids held still, the best thing for a point is to join the nearest: that is <b>Assign</b>. With
        the clusters held still, the best place for a centroid is their mean: that is <b>Update</b>. Neither
        step can raise <var>E</var>, and there are only so many groupings, so the process must stop.
      </p>
      <p>It need not stop at a good answer. Here are three ways in which it fails.</p>

      <h2>Clusters that are not round</h2>
      <p>
        Points go to the nearest centroid, so the border between two clusters is always straight, and always
        halfway. k-means looks for round groups of similar width, and cuts other shapes to fit.
      </p>
      <Exhibit name="shapes">
        More tries would not help. The wrong split really has the lower <var>E</var>: the score itself does
        not suit these shapes.
      </Exhibit>
      <p>
        The remedy is another kind of method. <b>Auto</b>, which the workbench runs on every new table, is
        told neither the method nor <var>k</var>. It tries several, and keeps the one whose borders run
        through the gaps between the points. Here that gives back the groups you see.
      </p>

      <h2>A bad start</h2>
      <p>
        Each step only goes downhill from where it is. If two centroids start in one group, they may share it
        for good, while another is left to straddle two. No step improves on that, though a far better answer
        exists. This is a <dfn>local minimum</dfn>.
      </p>
      <Exhibit name="starts">
        The same points and the same <var>k</var>, from two random starts. Dotted trails lead back to where
        each centroid began, and ringed points have just switched.
      </Exhibit>
      <p>
        There are two remedies, and it pays to use both. Run several times and keep the lowest <var>E</var>.
        And start with <dfn>k-means++</dfn>, which picks each new centroid at random but favours points far
        from the centroids it already has.
      </p>

      <h2>
        The wrong <var>k</var>
      </h2>
      <p>
        k-means returns as many clusters as you ask for. Too few, and it joins groups; too many, and it splits
        them. <var>E</var> cannot choose for you, since the best <var>E</var> falls with every added cluster,
        down to zero when each point has its own. Look instead for an <dfn>elbow</dfn>, where a steep fall
        turns into a gentle one.
      </p>
      <Exhibit name="elbow">
        With four groups, the curve bends sharply at four. With no groups it just eases off, and real data
        often looks like that.
      </Exhibit>

      <h2>When to use it</h2>
      <div class="balance tiles">
        <section>
          <h3>Strengths</h3>
          <ul>
            <li>
              <b>Simple.</b> Two steps, and each cluster is summed up by its mean.
            </li>
            <li>
              <b>Fast.</b> A step takes time in proportion to the number of points, so millions are no
              trouble.
            </li>
            <li>
              <b>Any dimension.</b> The same two steps serve for fifty columns as for two.
            </li>
          </ul>
        </section>
        <section>
          <h3>Limits</h3>
          <ul>
            <li>
              You must choose <var>k</var>, and the answer depends on the start.
            </li>
            <li>It expects round groups of similar width.</li>
            <li>Outliers pull on the means, and a column in large units outweighs the rest.</li>
            <li>It returns clusters even when there are none, as in the first figure.</li>
          </ul>
        </section>
      </div>
    </>
  );
}
